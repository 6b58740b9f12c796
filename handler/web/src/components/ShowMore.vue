<script lang="ts">
/** Laying out thousands of rows at once would freeze the page. */
export const linesAtOnce = 250
</script>

<script setup lang="ts">
import { number } from '../labels'

defineProps<{ lines: number }>()
const shown = defineModel<number>({ required: true })
</script>

<template>
  <p v-if="lines > shown" class="more">
    <button type="button" class="quiet accent" @click="shown += linesAtOnce">Show more</button>
    <span class="muted">{{ number(shown) }} of {{ number(lines) }} lines</span>
  </p>
</template>
