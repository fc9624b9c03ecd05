/** The built-in bots. They make the same decisions as the classic bots of µRTS. */
package gridarena.microrts.bots;
