<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { number } from '../labels'
import { renderMarkdown } from '../markdown'

const { text, firstLines = 100 } = defineProps<{ text: string; label: string; firstLines?: number }>()

// Laying out thousands of rows at once would freeze the page.
const step = 250
const shown = ref(firstLines)
watch(() => text, () => (shown.value = firstLines))

const lines = computed(() => text.trimEnd().split('\n'))
const rendered = computed(() => lines.value.slice(0, shown.value).join('\n'))
const Rendered = (props: { text: string }) => renderMarkdown(props.text)
</script>

<template>
  <div class="markdown" role="group" :aria-label="label" tabindex="0">
    <Rendered :text="rendered" />
    <p v-if="lines.length > shown" class="more">
      <button type="button" class="quiet accent" @click="shown += step">Show more</button>
      <span class="muted">{{ number(shown) }} of {{ number(lines.length) }} lines</span>
    </p>
  </div>
</template>
