<script setup lang="ts">
import type { Match, Summary } from '../api'
import { count } from '../labels'
import { usePanel } from '../panel'
import { useTask } from '../task'
import AppIcon from './AppIcon.vue'
import ArticleBadges from './ArticleBadges.vue'
import MarkdownView from './MarkdownView.vue'
import ProblemNote from './ProblemNote.vue'

const { article } = defineProps<{ article: Summary; canWrite: boolean; match?: Match }>()
defineEmits<{ remove: [] }>()

const panel = usePanel()
const task = useTask()

const open = () => (panel.dialog = { kind: 'open', article })

function toggle() {
  if (task.busy) return
  void task.run(async () => {
    const { scope, title, active } = await panel.about(article, panel.api.update(article, { active: !article.active }))
    await panel.changed(scope, `${title} is ${active ? 'active' : 'inactive'}.`)
  })
}
</script>

<template>
  <li class="article" :class="{ inactive: !article.active }">
    <button class="title" dir="auto" @click="open">{{ article.title }}</button>
    <ArticleBadges :article />
    <template v-if="canWrite">
      <button class="switch" role="switch" :aria-checked="article.active" :aria-busy="task.busy" :aria-label="`${article.title}: active`" title="Active" @click="toggle" />
      <span class="tools">
        <button class="quiet" :aria-label="`Edit ${article.title}`" title="Edit" @click="open"><AppIcon name="edit" /></button>
        <button class="quiet" :aria-label="`Delete ${article.title}`" title="Delete" @click="$emit('remove')"><AppIcon name="delete" /></button>
      </span>
    </template>
    <ProblemNote :problem="task.problem" />
    <div v-if="match" class="match">
      <span v-if="match.matches" class="muted">{{ count(match.matches, 'match', 'matches') }}</span>
      <MarkdownView :text="match.content" :first-lines="6" :label="`Matches in ${article.title}`" />
    </div>
  </li>
</template>
