// The views that are lists: resources and findings.

/**
 * @param {Filter} filter
 * @returns {Child[]}
 */
function resourcesView(filter) {
  if (filter.resources.length === 0) return [nothing("No resource matches.")];
  /** @param {number} at */
  const row = (at) => resourceRow(at, PLAIN, make("span", "line", userMarks(at), flagOf(at, PLAIN)));
  return [legend(filter.resources), paged(make("ul", "rows"), filter.resources, 100, row)];
}

/**
 * @param {number} at
 * @param {Lens} lens
 * @param {HTMLElement} last
 */
function resourceRow(at, lens, last) {
  const { id, name } = resources[at];
  const names = make(
    "span",
    "names",
    make("span", "name", titleOf(at)),
    make("span", "caption", name ? `${nounOf(at)} · ${id}` : nounOf(at)),
  );
  return make("li", "", resourceButton(at, "row", lens, names, ownerOf(at), last));
}

/**
 * @param {Filter} filter
 * @returns {Child[]}
 */
function findingsView(filter) {
  if (filter.findings.length > 0) return [findingList(filter.findings, true)];
  if (findings.length > 0) return [nothing("No finding matches.")];
  return [nothing(isPartial() ? "No findings in what could be read." : "No findings.")];
}

/**
 * Findings that say the same of several resources are shown once.
 * @param {Finding[]} shown
 * @param {boolean} namesResources
 */
function findingList(shown, namesResources) {
  const alike = indexBy(shown, ({ severity, rule, message, help }) => [
    JSON.stringify([severity, rule, message, help]),
  ]);
  return paged(make("ul", "findings"), [...alike.values()], 30, (group) => {
    const { severity, rule, message, help } = group[0];
    const subjects = group.map((finding) => subjectOf(finding, namesResources)).filter((parts) => parts.length > 0);
    return make(
      "li",
      `finding is-${severity}`,
      make("p", "line", severityMark(severity, severity), make("code", "rule", rule)),
      make("p", "", ...prose(message)),
      subjects.length > 0 &&
        paged(make("ul", "subjects"), subjects, 6, (parts) => make("li", "", ...parts.map((part) => part()))),
      help && make("p", "help", make("strong", "", "Next: "), ...prose(help)),
    );
  });
}

/**
 * The parts that say what a finding is about, built only when they come to be shown.
 * @param {Finding} finding
 * @param {boolean} namesResource
 * @returns {(() => HTMLElement)[]}
 */
function subjectOf({ on, resource, address, location }, namesResource) {
  const place = location && `${location.file}:${location.line}`;
  const texts = [on === undefined ? resource : undefined, address, place].flatMap(optional);
  const chips = namesResource ? optional(on).map((at) => () => chip(at, PLAIN)) : [];
  return [...chips, ...texts.map((text) => () => make("span", "caption", text))];
}
