<script setup lang="ts">
import { computed, onUnmounted, ref } from 'vue'
import type { Article, Draft, Library, Scope } from '../api'
import { draftOf, maxTitleChars, useEditing } from '../editing'
import { categoryName, number, when } from '../labels'
import { usePanel } from '../panel'
import HistoryView from './HistoryView.vue'
import MarkdownView from './MarkdownView.vue'
import ModalDialog from './ModalDialog.vue'
import ProblemNote from './ProblemNote.vue'
import TextDiff from './TextDiff.vue'

const { scope, article, template } = defineProps<{ scope: Scope; article?: Article; template?: Draft }>()

const panel = usePanel()
const library = panel.libraries[scope] as Library
const editing = useEditing(panel, scope, library, article, template)
const views = computed(() => (editing.base ? ['Write', 'Preview', 'History'] : ['Write', 'Preview']))
const view = ref('Write')
const opened = panel.dialog
const full = computed(() => !editing.base && library.usage.articles >= library.limits.maxArticles)

const mayDiscard = async () =>
  !editing.dirty || panel.confirm({ title: 'Discard your changes?', detail: 'What you typed has not been saved.', action: 'Discard' })

async function dismiss() {
  if (await mayDiscard()) panel.dialog = undefined
}

async function save(event?: MouseEvent | KeyboardEvent) {
  // The second half of a double click must not settle a conflict that the first half found.
  const repeated = event instanceof KeyboardEvent ? event.repeat : (event?.detail ?? 0) > 1
  if (!editing.complete || editing.task.busy || repeated) return
  if (!(await editing.save())) view.value = 'Write'
  else if (panel.dialog === opened) panel.dialog = undefined // Another may be open by now.
}

async function takeTheirs(theirs: Article) {
  if (!(await mayDiscard())) return
  editing.draft = draftOf(theirs)
  editing.conflict = undefined
}

async function restore(earlier: Article) {
  if (!(await mayDiscard())) return
  editing.draft = { ...draftOf(earlier), reference: editing.draft.reference }
  view.value = 'Write'
  await save()
}

function guardUnload(event: BeforeUnloadEvent) {
  if (editing.dirty) event.preventDefault()
}
addEventListener('beforeunload', guardUnload)
onUnmounted(() => removeEventListener('beforeunload', guardUnload))
</script>

<template>
  <ModalDialog
    class="tall"
    :title="editing.base ? 'Edit article' : 'Add an article'"
    :subtitle="scope === 'org' ? 'For everyone in your organization' : 'For your conversations only'"
    @dismiss="dismiss"
    @keydown.ctrl.enter="save"
    @keydown.meta.enter="save"
  >
    <p v-if="full" class="note" role="status">The library is full. Delete an article before you write this one, or add the text to an existing article.</p>
    <div class="fields">
      <label class="grow">
        Title
        <input v-model="editing.draft.title" dir="auto" required :autofocus="!article && !template" :aria-invalid="editing.titleTooLong" />
      </label>
      <label>
        Category
        <select v-model="editing.draft.category">
          <option v-for="category in library.categories" :key="category" :value="category">{{ categoryName(category) }}</option>
        </select>
      </label>
    </div>
    <p v-if="editing.titleTooLong" class="over" role="alert">A title has at most {{ maxTitleChars }} characters. Shorten it.</p>

    <section v-if="editing.conflict" class="note conflict" aria-label="Conflict">
      <p role="alert">
        <strong>Someone else saved this article on {{ when(editing.conflict.updatedUtc) }}.</strong>
        Your text is still below. If you save it, theirs stays in the history.
      </p>
      <label>Their text<textarea :value="editing.conflict.content" readonly rows="3" :wrap="editing.conflict.reference ? 'off' : 'soft'" /></label>
      <details :open="editing.conflict.content === editing.draft.content">
        <summary>What saving yours would change</summary>
        <TextDiff :from="editing.conflict" :to="editing.draft" />
      </details>
      <div class="actions"><button @click="takeTheirs(editing.conflict)">Use their text</button></div>
    </section>

    <div class="viewbar">
      <div class="segments" role="group" aria-label="View">
        <button v-for="name in views" :key="name" :aria-pressed="view === name" @click="view = name">{{ name }}</button>
      </div>
      <span id="counter" :class="editing.tooLong ? 'over' : 'muted'">{{ number(editing.chars) }}/{{ number(editing.maxChars) }}</span>
    </div>
    <textarea
      v-show="view === 'Write'"
      v-model="editing.draft.content"
      class="fill"
      aria-label="Content"
      aria-describedby="counter"
      placeholder="What should the agent know? Markdown works, and so does a pasted table."
      required
      :autofocus="Boolean(article ?? template)"
      :aria-invalid="editing.tooLong"
      :wrap="editing.draft.reference ? 'off' : 'soft'"
      :spellcheck="!editing.draft.reference"
    />
    <MarkdownView v-if="view === 'Preview'" class="fill boxed" :text="editing.draft.content" label="Preview" />
    <HistoryView v-if="view === 'History' && editing.base" :article="editing.base" @restore="restore" />

    <p v-if="editing.tooLong" class="over" role="alert">
      This is too long to save. Shorten it{{ editing.draft.reference ? '' : ', or keep it as a reference' }}.
    </p>
    <label v-if="view !== 'History'" class="check">
      <input v-model="editing.draft.reference" type="checkbox" />
      <span>Keep as a reference <span class="muted">for a large table: the agent looks up the rows that it needs</span></span>
    </label>

    <template #footer>
      <ProblemNote :problem="editing.task.problem" />
      <button @click="dismiss">Cancel</button>
      <button class="primary" :disabled="!editing.complete" :aria-busy="editing.task.busy" @click="save">{{ editing.conflict ? 'Save my text' : 'Save' }}</button>
    </template>
  </ModalDialog>
</template>
