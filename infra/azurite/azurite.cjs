// Runs Azurite's Blob service on loopback until standard input closes,
// so that it never outlives its parent, however that ends.
process.stdin.resume().on('end', () => process.kill(process.pid, 'SIGTERM'))

// Ctrl-C asks it to stop too. The second request must not end it before the first has saved its data.
process.on('unhandledRejection', (error) => {
  if (!String(error).includes('Cannot close server')) throw error
})

process.argv.push('--blobHost', '127.0.0.1', '--disableTelemetry', '--silent')
require('azurite/dist/src/blob/main.js')
