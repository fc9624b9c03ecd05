/** The state and rules of µRTS. Nothing here knows of bots, environments or Python. */
package gridarena.microrts.rules;
