import { defineCustomElement } from 'vue'
import KnowledgePanel from './components/KnowledgePanel.vue'
import controls from './styles/controls.css?inline'
import dialogs from './styles/dialogs.css?inline'
import panel from './styles/panel.css?inline'
import text from './styles/text.css?inline'

// A constructed sheet passes a host page's Content-Security-Policy, where a <style> element may not.
const sheet = new CSSStyleSheet()
sheet.replaceSync(controls + panel + dialogs + text)

class OrgKnowledge extends defineCustomElement(KnowledgePanel) {
  constructor() {
    super()
    this.shadowRoot?.adoptedStyleSheets.push(sheet)
  }
}

if (!customElements.get('org-knowledge')) customElements.define('org-knowledge', OrgKnowledge)
