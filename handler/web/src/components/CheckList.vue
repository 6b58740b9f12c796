<script setup lang="ts">
defineProps<{ label: string; state: string; choices: { value: string; name: string }[] }>()
const picked = defineModel<string[]>({ required: true })
</script>

<template>
  <details class="checklist">
    <summary>{{ label }} <span class="muted">{{ state }}</span></summary>
    <div role="group" :aria-label="label">
      <label v-for="{ value, name } in choices" :key="value" class="check"><input v-model="picked" type="checkbox" :value />{{ name }}</label>
    </div>
  </details>
</template>
