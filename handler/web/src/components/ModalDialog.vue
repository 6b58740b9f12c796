<script setup lang="ts">
import { onBeforeUnmount, onMounted, useId, useTemplateRef } from 'vue'
import AppIcon from './AppIcon.vue'

defineProps<{ title: string; subtitle?: string }>()
const emit = defineEmits<{ dismiss: [] }>()

const dialog = useTemplateRef('dialog')
const titleId = useId()

// The owner decides when the dialog goes. A browser may close it regardless, after a repeated back gesture.
function show() {
  if (dialog.value?.isConnected && !dialog.value.open) dialog.value.showModal()
}

onMounted(show)
onBeforeUnmount(() => dialog.value?.close()) // That gives the focus back.

function escape(event: KeyboardEvent) {
  if (event.isComposing) return
  event.preventDefault()
  emit('dismiss')
}
</script>

<template>
  <dialog ref="dialog" :aria-labelledby="titleId" @keydown.esc.stop="escape" @cancel.self.prevent="emit('dismiss')" @close="show">
    <header>
      <div>
        <h2 :id="titleId" dir="auto">{{ title }}</h2>
        <p v-if="subtitle" class="muted">{{ subtitle }}</p>
      </div>
      <button type="button" class="quiet" aria-label="Close" @click="emit('dismiss')"><AppIcon name="close" /></button>
    </header>
    <div class="content"><slot /></div>
    <footer v-if="$slots.footer"><slot name="footer" /></footer>
  </dialog>
</template>
