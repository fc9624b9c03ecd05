/**
 * Lets bots written for the original µRTS play on this engine. Their classes are reached only by
 * reflection, through class loaders of their own.
 */
package gridarena.microrts.bridge;
