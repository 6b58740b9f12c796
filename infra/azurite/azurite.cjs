// Runs Azurite's Blob service on loopback until standard input closes,
// so that it never outlives its parent, however that ends.
process.stdin.resume().on('end', () => process.kill(process.pid, 'SIGTERM'))

process.argv.push('--blobHost', '127.0.0.1', '--disableTelemetry', '--silent')
require('azurite/dist/src/blob/main.js')
