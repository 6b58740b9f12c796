<script setup lang="ts">
import type { Problem } from '../http'

defineProps<{ problem?: Problem }>()
</script>

<template>
  <div v-if="problem" class="note problem" role="alert">
    <p>{{ problem.error }}</p>
    <div v-if="$slots.default" class="actions"><slot /></div>
  </div>
</template>
