import { computed, reactive, ref, watch } from 'vue'
import { same, type Match, type Summary } from './api'
import type { Panel } from './panel'
import { useTask } from './task'

const typingPause = 200

/** Searches as the agent does. That leaves inactive articles out, so titles are also matched here. */
export function useSearch(panel: Panel) {
  const text = ref('')
  const words = computed(() => text.value.trim())
  const found = ref({ matches: [] as Match[], page: 0, pages: 0 })
  const waiting = ref(false)
  const task = useTask()

  function fetchPage(page: number): Promise<void> {
    waiting.value = false
    return task.run(
      async () => (words.value ? panel.api.search(words.value, page) : { articles: [], pages: 0 }),
      ({ articles, pages }) => (found.value = { matches: [...(page > 1 ? found.value.matches : []), ...articles], page, pages }),
    )
  }

  watch([words, () => panel.libraries.user, () => panel.libraries.org], (_now, _before, onCleanup) => {
    waiting.value = true
    const timer = setTimeout(() => fetchPage(1), typingPause)
    onCleanup(() => clearTimeout(timer))
  })

  const matchOf = (article: Summary): Match | undefined => (words.value ? found.value.matches.find((match) => same(match, article)) : undefined)

  return reactive({
    text,
    words,
    task,
    settled: computed(() => !waiting.value && !task.busy),
    hasMore: computed(() => found.value.page < found.value.pages),
    more: () => fetchPage(found.value.page + 1),
    matchOf,
    shows: (article: Summary): boolean => article.title.toLowerCase().includes(words.value.toLowerCase()) || matchOf(article) !== undefined,
  })
}

export type Search = ReturnType<typeof useSearch>
