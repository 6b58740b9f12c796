<script setup lang="ts">
import { structuredPatch } from 'diff'
import { computed, ref } from 'vue'
import type { Draft } from '../api'
import { categoryName } from '../labels'
import ShowMore, { linesAtOnce } from './ShowMore.vue'

const { from, to } = defineProps<{ from: Draft; to: Draft }>()

const shown = ref(linesAtOnce)

const asText = ({ title, category, content }: Draft) => `Title: ${title}\nCategory: ${categoryName(category)}\n\n${content.replaceAll('\r\n', '\n').trimEnd()}\n`
const marked = (mark: string, text: string) => text.trimEnd().split('\n').map((line) => mark + line)

/** Each starts with +, - or a space. Texts with little in common are shown whole, since comparing them is slow. */
const lines = computed(() => {
  const [before, after] = [asText(from), asText(to)]
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, timeout: 200 })
  return patch?.hunks.flatMap((hunk, i) => (i ? [' ⋯', ...hunk.lines] : hunk.lines)) ?? [...marked('-', before), ...marked('+', after)]
})

const tags: Record<string, string> = { '+': 'ins', '-': 'del' }
</script>

<template>
  <div class="diff boxed" role="group" aria-label="Differences" tabindex="0">
    <component :is="tags[line.charAt(0)] ?? 'span'" v-for="(line, i) in lines.slice(0, shown)" :key="i">{{ line.charAt(0) }} {{ line.slice(1) }}</component>
    <p v-if="!lines.length" class="more muted">The texts are the same.</p>
    <ShowMore v-model="shown" :lines="lines.length" />
  </div>
</template>
