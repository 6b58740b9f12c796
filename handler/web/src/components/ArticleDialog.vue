<script setup lang="ts">
import { shallowRef } from 'vue'
import type { Article, Summary } from '../api'
import { categoryName, scopeNames, when } from '../labels'
import { usePanel } from '../panel'
import { useTask } from '../task'
import EditDialog from './EditDialog.vue'
import MarkdownView from './MarkdownView.vue'
import ModalDialog from './ModalDialog.vue'
import ProblemNote from './ProblemNote.vue'

const { summary } = defineProps<{ summary: Summary }>()

const panel = usePanel()
const task = useTask()
const article = shallowRef<Article>()
const editable = panel.libraries[summary.scope]?.canWrite

const load = () => task.run(() => panel.about(summary, panel.api.get(summary)), (loaded) => (article.value = loaded))
void load()
</script>

<template>
  <EditDialog v-if="article && editable" :scope="article.scope" :article />
  <ModalDialog
    v-else
    :title="summary.title"
    :subtitle="`${scopeNames[summary.scope]} · ${categoryName(summary.category)} · ${when(summary.updatedUtc)}`"
    @dismiss="panel.dialog = undefined"
  >
    <MarkdownView v-if="article" :text="article.content" label="Content" />
    <p v-else-if="task.busy" class="muted">Loading…</p>
    <ProblemNote :problem="task.problem"><button v-if="task.problem?.code !== 'not_found'" @click="load">Try again</button></ProblemNote>
  </ModalDialog>
</template>
