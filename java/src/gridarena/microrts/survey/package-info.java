/**
 * Facts about a position: distances, gathering lanes, building sites, threats. Nothing here gives an order.
 *
 * <p>Both marshal and the "survey" observation read them, and stored agents depend on that observation.
 * So a change of behaviour here needs a new observation name.
 */
package gridarena.microrts.survey;
