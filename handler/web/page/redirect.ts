// Entra sends its answer to this page, which hands it to the window that asked.
import { broadcastResponseToMainFrame } from '@azure/msal-browser/redirect-bridge'

broadcastResponseToMainFrame().catch(() => location.replace('/'))
