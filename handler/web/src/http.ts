export interface Connection {
  apiBase: string
  getToken?: () => Promise<string>
}

export interface Call {
  query?: Record<string, string | string[]>
  json?: object
  file?: Blob
  headers?: Record<string, string>
  onProgress?: (sent: number) => void
}

/** A refusal in the API's form. Failures that never reached the API take the same form. */
export interface Problem {
  error: string
  code: string
  columns?: string[]
  sheets?: string[]
}

export class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.error)
  }
}

export function problemOf(failure: unknown): Problem {
  return failure instanceof ApiError ? failure.problem : { error: String(failure), code: 'internal' }
}

const signedOut: Problem = { error: 'You are not signed in, or your sign-in has expired. Sign in and try again.', code: 'unauthenticated' }

export async function send<T>(connection: Connection, method: string, path: string, call: Call = {}): Promise<T> {
  const query = new URLSearchParams(Object.entries(call.query ?? {}).flatMap(([name, values]) => [values].flat().map((value) => [name, value])))
  // XMLHttpRequest, since fetch does not report an upload's progress.
  const request = new XMLHttpRequest()
  request.open(method, `${connection.apiBase.replace(/\/+$/, '')}/api/${path}${query.size ? `?${query}` : ''}`)
  request.responseType = 'json'
  request.timeout = call.file ? 180_000 : 30_000
  request.withCredentials = !connection.getToken
  const headers = { ...call.headers, ...(await identify(connection)), 'Content-Type': call.file ? 'application/octet-stream' : 'application/json' }
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value)
  if (call.onProgress) request.upload.onprogress = (event) => call.onProgress?.(event.loaded / event.total)
  await new Promise((ended) => {
    request.onloadend = ended
    request.send(call.file ?? (call.json && JSON.stringify(call.json)))
  })
  if (request.status === 204 || (request.status >= 200 && request.status < 300 && request.response)) return request.response as T
  throw new ApiError(explain(request.status, request.response))
}

async function identify(connection: Connection): Promise<Record<string, string>> {
  // A proxy that trusts cookies can require this header, which another site's form cannot send.
  if (!connection.getToken) return { 'X-Requested-With': 'org-knowledge' }
  try {
    return { Authorization: `Bearer ${await connection.getToken()}` }
  } catch (failure) {
    throw new ApiError({ ...signedOut, error: `${signedOut.error} (${failure instanceof Error ? failure.message : String(failure)})` })
  }
}

function explain(status: number, body: Partial<Problem> | null): Problem {
  if (typeof body?.error === 'string' && body.code) {
    return { ...body, code: body.code, error: status === 401 ? `${signedOut.error} (${body.error})` : body.error }
  }
  // A proxy answers an ended session with 401 or with its sign-in page.
  if (status === 401 || status === 200) return signedOut
  const cause = status === 0 ? 'cannot be reached. Check your connection' : `answered with status ${status}. Wait a moment`
  return { error: `The knowledge base ${cause}, and try again.`, code: 'unavailable' }
}

/** Gives a repeat of the same request the same Idempotency-Key, so that trying again cannot save twice. */
export function idempotencyKeys(): (request: object) => Record<string, string> {
  let last = ''
  let key = ''
  return (request) => {
    const text = JSON.stringify(request)
    if (text !== last) key = crypto.getRandomValues(new Uint32Array(4)).join('-')
    last = text
    return { 'Idempotency-Key': key }
  }
}
