// The fleet: its nodes by tier, where each model's units run, and whether requests get what they asked for.

import { request } from "./client.js";
import { fill, h, icon, refill } from "./dom.js";
import { answerView } from "./fleet_answer.js";
import { capital, number, plural } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */

const TIERS = ["sensor", "device", "edge", "cloud"];
const TONES = { up: "live", running: "live", satisfied: "live", down: "down", "not satisfied": "down" };
const MOST_ROWS = 200;

/** @type {(state: string) => HTMLElement} */
const pill = (state) => h(`span.pill.${TONES[state] ?? "connecting"}`, {}, capital(state));

/** @type {(tier: string) => string} */
const hue = (tier) => ({ sensor: "c5", device: "c0", edge: "c1", cloud: "c2" })[tier];

/** @type {(terms: object) => string} */
const terms = ({ accuracy, latency_ms }) => `${accuracy.toFixed(2)} in ${number(latency_ms, "\u00a0ms")}`;

/** @type {(node: object, cameras: object[]) => Child} */
function nodeCard(node, cameras) {
  const own = cameras.filter((camera) => camera.node === node.name);
  const troubles = [
    node.problem, ...own.map((camera) => camera.problem), ...node.unreachable.map((other) => `Cannot reach ${other}`),
    node.compute_factor > 1.5 && `Computing takes ${number(node.compute_factor)} times as long`,
    node.link_factor > 1.5 && `Sending takes ${number(node.link_factor)} times as long`,
  ];
  return h("div.node", {},
    h("div.row", {}, h("b", {}, node.name), h("span.end", {}, pill(node.state))),
    node.cores > 0 && h("div.row.wrap", {},
      node.cores <= 32 && h("span.cores", {},
        Array.from({ length: node.cores }, (_, index) => h("i", { class: index < node.used_cores && "used" }))),
      h("small", {}, `${node.used_cores} of ${plural(node.cores, "core")}`)),
    node.cores > 0 && node.state !== "down" && h("small", {}, `CPU ${Math.round(100 * node.cpu)}%`),
    node.handed_over.map(({ to, pictures, features }) => pictures + features > 0 &&
      h("small", {}, `Handed to ${to}: ${number(pictures)} as pictures, ${number(features)} as features`)),
    own.length > 0 && h("small", {}, `Reads ${own.map((camera) => camera.name).join(", ")}`),
    node.uplink_mbps && h("small", {}, `Uplink: ${node.traffic_mbps.toFixed(2)} of ${number(node.uplink_mbps)} Mbit/s`),
    troubles.filter(Boolean).map((text) => h("small.trouble", {}, text)));
}

/** @type {(fleet: object) => Child} */
const tiers = (fleet) => TIERS.map((tier) => {
  const nodes = fleet.nodes.filter((node) => node.tier === tier);
  return nodes.length > 0 && h(`section.card.${hue(tier)}`, {},
    h("h2.key", {}, capital(tier)), nodes.map((node) => nodeCard(node, fleet.cameras)));
});

/** The model's units from left to right, with a mark where each task leaves. @type {(placement: object) => Child} */
function chain({ units, partitions, exits }) {
  const across = (count) => `${100 * count / units}%`;
  return h("div.chain", {},
    partitions.map(({ node, tier, first, last }) =>
      h(`span.${hue(tier)}`, { style: { width: across(last + 1 - first) }, title: `Units ${first} to ${last}` },
        `${node} ${first}–${last}`)),
    exits.map(({ task, unit }) => h("i", { style: { left: across(unit + 1) }, title: `${task} leaves here` })));
}

/** @type {(placement: object) => Child} */
const placementRow = (placement) => h("div.placement", {},
  h("div", {}, h("b", {}, placement.camera), h("br"), 
    h("small", {}, placement.model, placement.coarse && ", coarse pictures")),
  h("div", {}, chain(placement), h("small", {}, placement.exits.map(({ task, exit, forecast_ms }) =>
    `${task}: exit ${exit}, forecast ${number(forecast_ms, "\u00a0ms")}`).join(" · "))),
  h("div", {}, pill(placement.state), h("br"),
    h("small", {}, `${placement.satisfied} of ${number(placement.requests)} satisfied`)));

/** @type {(analysis: object) => Child} */
const analysisRow = (analysis) => h("div.placement", {},
  h("div", {}, h("b", {}, analysis.camera), h("br"), h("small", {}, capital(analysis.finds))),
  h("div", {}, `Decoded and tracked on ${analysis.node}`, h("br"), h("small.trouble", {}, analysis.problem)),
  h("div", {}, pill(analysis.problem ? "down" : analysis.state), h("br"),
    h("small", {}, `${analysis.satisfied} of ${number(analysis.requests)} satisfied`)));

/** @type {(asked: object) => Child} */
function requestRow(asked) {
  const served = asked.state === "served";
  const cells = [
    asked.id > 0 ? asked.id : "server", asked.tenant, asked.camera, asked.task, answerView(asked.answer), terms(asked),
    served && terms(asked.service), asked.service?.nodes.join(" → "),
    asked.results > 0 && `${Math.floor(100 * asked.satisfying_results / asked.results)}% of ${number(asked.results)}`,
    [pill(!served ? asked.state : asked.satisfied ? "satisfied" : "not satisfied"),
      asked.reason && h("small", {}, capital(asked.reason))],
  ];
  return h("tr", {}, cells.map((cell) => h("td", {}, cell)));
}

/** Those that need attention come first. @type {(requests: object[]) => Child} */
const requestTable = (requests) => h("table", {},
  h("thead", {}, h("tr", {},
    ["No.", "Tenant", "Camera", "Task", "Latest answer", "Asked", "Given", "On", "Results as asked", "State"]
      .map((name) => h("th", { scope: "col" }, name)))),
  h("tbody", {}, requests.toSorted((a, b) => a.satisfied - b.satisfied).slice(0, MOST_ROWS).map(requestRow)));

/** @type {(fleet: object) => Child} */
const noRequests = ({ cameras }) => h("section.card.empty", {}, icon("camera"),
  h("p", {}, "Nobody has asked for anything yet."),
  cameras.length > 0 && h("code", {},
    `saccade fleet request ${cameras[0].name} counts --line 0,0.75,1,0.75 --latency 500ms`));

/** @type {(fleet: object) => Child} */
function summary({ requests, aggregation_seconds, reconfiguring }) {
  const served = requests.filter((asked) => asked.state === "served");
  return [
    `${served.filter((asked) => asked.satisfied).length} of ${plural(served.length, "served request")} satisfied`,
    `${number(requests.length - served.length)} waiting`,
    `Aggregating every ${number(aggregation_seconds, "\u00a0s")}`,
    reconfiguring && "Reconfiguration is on",
    requests.length > MOST_ROWS && `${MOST_ROWS} are listed`,
  ].filter(Boolean).map((text) => h("span", {}, text));
}

/** @type {(signal: AbortSignal) => Child} */
export function fleetView(signal) {
  const facts = h("div.summary");
  const error = h("p.error", { role: "alert" });
  const nodes = h("div.tiers");
  const placements = h("section.card", { hidden: true });
  const scroller = h("div.requests", { tabindex: 0, role: "region", "aria-label": "Requests" });
  const requests = h("section.card", { hidden: true }, h("h2", {}, "Requests"), scroller);
  const none = h("div");
  const refresh = async () => {
    try {
      const fleet = await request("api/fleet");
      fill(error);
      refill(facts, summary(fleet));
      refill(nodes, tiers(fleet));
      refill(placements, h("h2", {}, "Placements"),
        fleet.analyses.map(analysisRow), fleet.deployments.map(placementRow));
      refill(scroller, requestTable(fleet.requests));
      refill(none, !fleet.requests.length && noRequests(fleet));
      placements.hidden = !fleet.deployments.length && !fleet.analyses.length;
      requests.hidden = !fleet.requests.length;
    } catch (failure) {
      refill(error, failure.status && failure.message); // A lost connection has its own banner.
    }
    setTimeout(() => signal.aborted || refresh(), 1000);
  };
  refresh();
  return [h("h1", {}, "Fleet"), facts, error, nodes, placements, requests, none];
}
