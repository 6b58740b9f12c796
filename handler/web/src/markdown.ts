import MarkdownIt, { type Token } from 'markdown-it'
import { h, type VNode } from 'vue'

// Text is never parsed as HTML. Tokens become elements with no attribute but a checked link's address,
// so there is nothing to sanitize, and an image is only its description.
const parser = new MarkdownIt({ html: false, breaks: true })

type Child = VNode | string

export function renderMarkdown(text: string): Child[] {
  return build(parser.parse(text, {}))
}

function build(tokens: Token[]): Child[] {
  const open: { token: Token; siblings: Child[] }[] = []
  let children: Child[] = []
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    if (token.nesting === 1) {
      open.push({ token, siblings: children })
      children = []
      continue
    }
    const parent = token.nesting === -1 ? open.pop() : undefined
    if (parent) {
      parent.siblings.push(element(parent.token, children))
      children = parent.siblings
    } else {
      for (const child of leaf(token)) children.push(child)
    }
  }
  return children
}

function element(token: Token, children: Child[]): VNode {
  if (token.tag === 'a') {
    const href = String(token.attrGet('href'))
    return /^(https?:\/\/|mailto:)/i.test(href) ? h('a', { href, target: '_blank', rel: 'noopener noreferrer' }, children) : h('span', children)
  }
  if (token.tag === 'ol') return h('ol', { start: token.attrGet('start') }, children)
  return h(token.tag, children)
}

function leaf(token: Token): Child[] {
  switch (token.type) {
    case 'inline':
      return build(token.children ?? [])
    case 'image':
      return [h('em', `[image: ${token.content}]`)]
    case 'code_inline':
      return [h('code', token.content)]
    case 'fence':
    case 'code_block':
      return [h('pre', token.content)]
    case 'softbreak':
    case 'hardbreak':
    case 'hr':
      return [h(token.tag)]
    default:
      // An imported cell writes its line breaks as <br>.
      return token.content.split('<br>').flatMap((part, i) => (i ? [h('br'), part] : [part]))
  }
}
