// Wires the controls to the views, and keeps the reader's choices in the address for sharing.

/** @type {{name: string, label: string, render: (filter: Filter) => Child[], count?: (filter: Filter) => number}[]} */
const VIEWS = [
  { name: "map", label: "Map", render: mapView },
  { name: "resources", label: "Resources", render: resourcesView, count: (filter) => filter.resources.length },
  { name: "findings", label: "Findings", render: findingsView, count: (filter) => filter.findings.length },
  { name: "teardown", label: "Teardown", render: teardownView },
];

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const clusterBox = /** @type {HTMLSelectElement} */ (byId("cluster"));
const tabs = VIEWS.map(({ name }) => button("tab", () => showView(name)));

/** @type {HTMLElement | undefined} Where the keyboard goes back to when the details close. */
let lastOpener;

function render() {
  const filter = currentFilter();
  VIEWS.forEach((view, at) => {
    const isCurrent = view.name === state.view;
    fill(tabs[at], [view.label, view.count && make("span", "total", view.count(filter).toLocaleString("en"))]);
    tabs[at].ariaSelected = `${isCurrent}`;
    tabs[at].tabIndex = isCurrent ? 0 : -1;
    if (!isCurrent) return;
    byId("view").setAttribute("aria-labelledby", tabs[at].id);
    fill(byId("view"), view.render(filter));
  });
  const matches = `${filter.resources.length.toLocaleString("en")} of ${count(resources.length, "resource")} and ${count(filter.findings.length, "finding")} match.`;
  fill(byId("status"), filter.isActive ? [matches, button("more", clearFilter, "Clear")] : []);
  clusterBox.value = `${state.cluster ?? ""}`;
  renderDetails();
}

function renderDetails() {
  const panel = byId("details");
  fill(panel, state.selected === undefined ? overview() : resourceDetails(state.selected));
  panel.classList.toggle("is-open", state.selected !== undefined);
  panel.scrollTop = 0;
  writeAddress();
}

/** @param {string} name */
function showView(name) {
  state.view = name;
  render();
}

/**
 * @param {number | undefined} at
 * @param {HTMLElement} [from]
 */
function select(at, from) {
  if (from && byId("view").contains(from)) lastOpener = from;
  state.selected = at;
  renderDetails();
  for (const element of byId("view").querySelectorAll("button")) {
    if (element.dataset.resource) markSelection(element);
  }
  if (at !== undefined) byId("details").focus({ preventScroll: true });
  else (lastOpener?.isConnected ? lastOpener : byId("view")).focus();
}

/** @param {number} at */
function chooseCluster(at) {
  state.cluster = at;
  render();
  clusterBox.focus();
}

function clearFilter() {
  state.cluster = undefined;
  state.search = searchBox.value = "";
  render();
  searchBox.focus();
}

function writeAddress() {
  const choices = {
    view: state.view === "map" ? "" : state.view,
    search: state.search,
    cluster: optional(state.cluster).map(clusterName).join(),
    resource: optional(state.selected)
      .map((at) => resources[at].id)
      .join(),
  };
  const fragment = new URLSearchParams(Object.entries(choices).filter(([, value]) => value !== ""));
  history.replaceState(null, "", `#${fragment}`);
}

function readAddress() {
  const choices = new URLSearchParams(location.hash.slice(1));
  state.view = VIEWS.find((view) => view.name === choices.get("view"))?.name ?? "map";
  state.search = searchBox.value = choices.get("search") ?? "";
  state.cluster = [...clusters.keys()].find((at) => clusterName(at) === choices.get("cluster"));
  state.selected = everyResource.find((at) => resources[at].id === choices.get("resource"));
}

function setUpTabs() {
  tabs.forEach((tab, at) => {
    tab.id = `tab-${VIEWS[at].name}`;
    tab.role = "tab";
    tab.setAttribute("aria-controls", "view");
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      const wrapped = (next + tabs.length) % tabs.length;
      showView(VIEWS[wrapped].name);
      tabs[wrapped].focus();
    });
  });
  fill(byId("tabs"), tabs);
}

function setUpFilters() {
  const options = clusters.map((cluster, at) => new Option(inert(`${clusterName(at)} (${cluster.status})`), `${at}`));
  fill(clusterBox, [new Option("All clusters", ""), ...options]);
  clusterBox.addEventListener("change", () => {
    state.cluster = clusterBox.value === "" ? undefined : Number(clusterBox.value);
    render();
  });
  searchBox.addEventListener("input", () => {
    state.search = searchBox.value;
    render();
  });
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const other = () => ((root.dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  const relabel = () => fill(byId("theme"), [other() === "dark" ? "Dark theme" : "Light theme"]);
  byId("theme").addEventListener("click", () => {
    root.dataset.theme = other();
    relabel();
  });
  system.addEventListener("change", relabel);
  relabel();
}

function setUpKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.target === searchBox || event.ctrlKey || event.metaKey) return;
    if (event.key === "/") {
      event.preventDefault();
      searchBox.focus();
      searchBox.select();
    } else if (event.key === "Escape" && state.selected !== undefined) {
      select(undefined);
    }
  });
  byId("skip").addEventListener("click", () => byId("view").focus());
}

function start() {
  const places = [...new Set(estate.coverage.scopes.map(placeOf))].filter(Boolean);
  const where = places.length > 2 ? [`${places.length} accounts and regions`] : places;
  fill(byId("subtitle"), [[...where, count(networks.length, "VPC"), count(clusters.length, "cluster")].join(" · ")]);
  fill(byId("gaps"), [isPartial() && gapNotice()]);
  setUpTabs();
  setUpFilters();
  setUpTheme();
  setUpKeys();
  const follow = () => {
    readAddress();
    render();
  };
  addEventListener("hashchange", follow);
  follow();
}

start();
