<script setup lang="ts">
import type { Summary } from '../api'
import { categoryName } from '../labels'

defineProps<{ article: Summary }>()
</script>

<template>
  <span class="badges">
    <span class="badge" :data-category="article.category">{{ categoryName(article.category) }}</span>
    <span v-if="article.reference" class="badge" title="The agent looks rows up in it, and never gets it whole.">Reference</span>
  </span>
</template>
