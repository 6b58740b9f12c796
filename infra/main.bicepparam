// The usual choices. main.bicep describes these and the rest.
using 'main.bicep'

// deploy.sh sets the variable.
param clientId = readEnvironmentVariable('KB_AUDIENCE')

param agentOrigins = []
param instanceMemoryMB = 2048
param alwaysReadyInstances = 0
param redundancy = 'LRS'
param blobRetentionDays = 0
param blobVersioning = false
