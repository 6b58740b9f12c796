<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { renderMarkdown } from '../markdown'
import ShowMore from './ShowMore.vue'

const { text, firstLines = 100 } = defineProps<{ text: string; label: string; firstLines?: number }>()

const shown = ref(firstLines)
watch(() => text, () => (shown.value = firstLines))

const lines = computed(() => text.trimEnd().split('\n'))
const rendered = computed(() => lines.value.slice(0, shown.value).join('\n'))
const Rendered = (props: { text: string }) => renderMarkdown(props.text)
</script>

<template>
  <div class="markdown" role="group" :aria-label="label" tabindex="0">
    <Rendered :text="rendered" />
    <ShowMore v-model="shown" :lines="lines.length" />
  </div>
</template>
