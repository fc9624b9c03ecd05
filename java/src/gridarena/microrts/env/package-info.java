/** What Python calls: batches of games that write into shared buffers, and single matches. */
package gridarena.microrts.env;
