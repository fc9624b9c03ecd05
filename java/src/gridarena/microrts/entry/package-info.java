/**
 * Lets this engine's players play in the original µRTS. These classes, {@code rules} and {@code bots}
 * make an exported jar. They are compiled against {@code java/signatures}.
 */
package gridarena.microrts.entry;
