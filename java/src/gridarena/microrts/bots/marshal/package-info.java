/** The bot {@code marshal}. Start at {@link gridarena.microrts.bots.marshal.Marshal}. */
package gridarena.microrts.bots.marshal;
