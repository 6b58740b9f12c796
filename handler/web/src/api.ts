import { send, type Call, type Connection } from './http'

export type Scope = 'user' | 'org'

export interface Ref {
  id: string
  scope: Scope
}

export interface Summary extends Ref {
  title: string
  category: string
  active: boolean
  reference: boolean
  userId: string
  version: number
  charCount: number
  updatedUtc: string
}

export interface Article extends Summary {
  content: string
}

export type Draft = Pick<Article, 'title' | 'category' | 'content' | 'reference'>

export interface Library {
  articles: Summary[]
  damaged?: Ref[]
  categories: string[]
  limits: { maxArticles: number; maxArticleChars: number; maxTotalChars: number; maxReferenceChars: number }
  usage: { articles: number; totalChars: number; referenceChars: number }
  canWrite: boolean
}

export interface History {
  versions: Summary[]
  damagedVersions?: number[]
}

export interface Imported {
  articles: Article[]
  notices: string[]
  columns?: string[]
  sheets?: string[]
}

export interface Turn {
  context: string
  included: Ref[]
  deferred: Ref[]
  relevant?: string
  prompt?: string
}

export interface Match extends Ref {
  matches?: number
  content: string
}

export interface Found {
  articles: Match[]
  pages: number
}

export function connect(connection: Connection) {
  const inLibrary = <T>(scope: Scope, method: string, path: string, call: Call = {}) =>
    send<T>(connection, method, `knowledge${path}`, { ...call, query: { ...call.query, scope } })
  return {
    list: (scope: Scope) => inLibrary<Library>(scope, 'GET', ''),
    get: ({ scope, id }: Ref) => inLibrary<Article>(scope, 'GET', `/${id}`),
    create: (scope: Scope, draft: Draft, headers: Call['headers']) => inLibrary<Article>(scope, 'POST', '', { json: draft, headers }),
    update: ({ scope, id }: Ref, fields: Partial<Article>) => inLibrary<Article>(scope, 'PUT', `/${id}`, { json: fields }),
    remove: ({ scope, id }: Ref, version?: number) => inLibrary<null>(scope, 'DELETE', `/${id}`, { headers: ifMatch(version) }),
    history: ({ scope, id }: Ref) => inLibrary<History>(scope, 'GET', `/${id}/history`),
    earlierText: ({ scope, id, version }: Summary) => inLibrary<Article>(scope, 'GET', `/${id}/history/${version}`),
    importFile: (scope: Scope, call: Call) => inLibrary<Imported>(scope, 'POST', '/import', call),
    exportLibrary: (scope: Scope) => inLibrary<object>(scope, 'GET', '/export'),
    block: () => send<Turn>(connection, 'GET', 'context'),
    turn: (question: string) => send<Turn>(connection, 'POST', 'context', { json: { question } }),
    search: (param: string, page: number) => send<Found>(connection, 'POST', 'query', { json: { mode: 'search', param, page } }),
  }
}

export function ifMatch(version?: number): Record<string, string> {
  return version === undefined ? {} : { 'If-Match': `"${version}"` }
}

export const same = (a: Ref, b: Ref): boolean => a.id === b.id && a.scope === b.scope
