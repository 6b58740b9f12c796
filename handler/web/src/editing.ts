import { computed, reactive, ref, shallowRef } from 'vue'
import type { Article, Draft, Library, Scope } from './api'
import { ApiError, idempotencyKeys, problemOf } from './http'
import { countChars } from './labels'
import type { Panel } from './panel'
import { useTask } from './task'

export const maxTitleChars = 120

const blank: Draft = { title: '', category: 'custom', content: '', reference: false }

export const draftOf = ({ title, category, content, reference }: Draft): Draft => ({ title, category, content, reference })

const sameText = (a: Draft, b: Draft): boolean =>
  a.title.trim() === b.title.trim() && a.category === b.category && a.content === b.content && a.reference === b.reference

const changes = (from: Draft, to: Draft): Partial<Draft> =>
  Object.fromEntries(Object.entries(draftOf(to)).filter(([field, value]) => value !== from[field as keyof Draft]))

/** One article's draft, and how it is saved. No outcome of a save changes what was typed. */
export function useEditing(panel: Panel, scope: Scope, library: Library, original?: Article, template = blank) {
  /** The stored version that a save replaces. Without one, a save creates. */
  const base = shallowRef(original)
  const draft = ref(draftOf(original ?? template))
  /** What someone else saved while this draft was open. */
  const conflict = shallowRef<Article>()
  const task = useTask()
  const keyFor = idempotencyKeys()

  const chars = computed(() => countChars(draft.value.content))
  const maxChars = computed(() => {
    const { limits, usage } = library
    const others = usage.referenceChars - (original?.reference ? original.charCount : 0)
    return draft.value.reference ? Math.max(0, limits.maxReferenceChars - others) : limits.maxArticleChars
  })
  // As on the server, an article that is over a lowered limit may still shrink.
  const tooLong = computed(() => chars.value > Math.max(maxChars.value, base.value?.reference === draft.value.reference ? base.value.charCount : 0))
  const titleTooLong = computed(() => countChars(draft.value.title.trim()) > maxTitleChars)

  async function update(stored: Article, text: Draft): Promise<Article | undefined> {
    try {
      return await panel.api.update(stored, { ...text, version: stored.version })
    } catch (failure) {
      if (problemOf(failure).code !== 'version_mismatch') throw failure
    }
    const latest = await panel.api.get(stored)
    const [mine, theirs] = [changes(stored, text), changes(stored, latest)]
    draft.value = { ...draftOf(latest), ...changes(stored, draft.value) }
    base.value = latest
    Object.assign(text, theirs, mine) // In place, since save() compares it with the draft afterwards.
    // A change to another field is no conflict, and nor is an earlier try of this save whose answer was lost.
    if (sameText(text, { ...text, ...theirs })) return update(latest, text)
    conflict.value = latest
    return undefined
  }

  async function store(text: Draft): Promise<Article | undefined> {
    if (!base.value) return panel.api.create(scope, text, keyFor(text))
    try {
      return await update(base.value, text)
    } catch (failure) {
      if (problemOf(failure).code !== 'not_found') throw failure
      base.value = conflict.value = undefined
      throw new ApiError({ code: 'not_found', error: 'Someone deleted this article while you were editing. Save again to keep your text as a new article.' })
    }
  }

  return reactive({
    base,
    draft,
    conflict,
    task,
    chars,
    maxChars,
    tooLong,
    titleTooLong,
    dirty: computed(() => !sameText(draft.value, base.value ?? template)),
    complete: computed(() => draft.value.title.trim() !== '' && /\S/.test(draft.value.content) && !tooLong.value && !titleTooLong.value),

    /** Resolves to whether all that was typed is stored. */
    async save(): Promise<boolean> {
      const text = draftOf(draft.value)
      let done = false
      await task.run(
        () => store(text),
        (saved) => {
          if (!saved) return
          base.value = saved
          conflict.value = undefined
          done = sameText(text, draft.value) // Typing may have gone on meanwhile.
          void panel.changed(scope, `Saved ${saved.title}.`)
        },
      )
      return done
    },
  })
}
