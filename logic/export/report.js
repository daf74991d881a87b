"use strict";
// Links the text, the diagram and the derivations. The user's words reach the page only as text nodes.

const HINT = "Point at a node to highlight its words. Click a node or an edge to see where it comes from.";
const OUTLINE_HINT = "Click a statement to find it in the text, and a tag for its proof or its critical questions.";
const MIN_INITIAL_ZOOM = 0.9;
const MAX_INITIAL_ZOOM = 1.25;
const MAX_ARCS = 2000;

function createHtml(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function createSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

class DiagramView {
  constructor(root) {
    Object.assign(this, JSON.parse(root.querySelector("script").textContent));
    this.root = root;
    for (const name of ["source", "canvas", "partitions", "overlay", "details", "outline"]) {
      this[name] = root.querySelector(`.${name}`);
    }
    const elements = [...this.partitions.querySelectorAll(".node, .edge")];
    this.elements = new Map(elements.map((element) => [element.dataset.id, element]));
    this.laidOutIds = new Set(this.elements.keys());
    this.selectedId = null;
    this.usedIds = new Set();
    this.indexWords();
    this.indexEdges();
    for (const [id, element] of this.elements) this.makeInteractive(id, element);
    this.addListeners();
    if (!this.outline) this.setZoom(Math.min(MAX_INITIAL_ZOOM, Math.max(MIN_INITIAL_ZOOM, this.computeFittingZoom())));
    this.selectItem(null);
    scrollIntoPane(this.canvas, this.elements.get(this.rootId) ?? this.findTopmostNode());
  }

  findTopmostNode() {
    const getTop = (element) => element.getBoundingClientRect().top;
    const nodes = [...this.partitions.querySelectorAll(".node")];
    return nodes.reduce((best, node) => (best && getTop(best) <= getTop(node) ? best : node), null);
  }

  getItem(id) {
    return this.nodes[id] ?? this.edges[id];
  }

  // Gives each node its pieces of the text, and each piece the id of the shortest node that holds it.
  indexWords() {
    const pieces = [...this.source.querySelectorAll("[data-start]")];
    const indexByOffset = new Map(pieces.map((piece, index) => [Number(piece.dataset.start), index]));
    const shortestLength = new Map();
    for (const [id, node] of Object.entries(this.nodes)) {
      node.pieces = node.spans.flatMap(([start, end]) => {
        const ownPieces = pieces.slice(indexByOffset.get(start) ?? pieces.length, indexByOffset.get(end));
        const length = node.kind === "supplied" ? Infinity : end - start;
        for (const piece of ownPieces.filter((piece) => length < (shortestLength.get(piece) ?? Infinity))) {
          shortestLength.set(piece, length);
          piece.dataset.id = id;
          piece.classList.add("linked");
        }
        return ownPieces;
      });
    }
  }

  indexEdges() {
    for (const node of Object.values(this.nodes)) node.edgeIds = [];
    for (const [id, edge] of Object.entries(this.edges)) {
      for (const nodeId of new Set([edge.source, edge.target])) this.nodes[nodeId].edgeIds.push(id);
    }
  }

  makeInteractive(id, element) {
    element.setAttribute("tabindex", "0");
    element.setAttribute("role", "button");
    element.setAttribute("aria-label", createHtml("span", "", ...this.buildSentence(id)).textContent);
    if (!this.edges[id]) return;
    element.append(createSvg("path", { class: "hit-area", d: element.querySelector("path")?.getAttribute("d") ?? "" }));
  }

  addListeners() {
    const getTargetId = (event) => {
      const id = event.target.closest("[data-id]")?.dataset.id;
      return this.getItem(id) ? id : null;
    };
    for (const type of ["mouseover", "focusin"]) {
      this.root.addEventListener(type, (event) => this.highlightItem(getTargetId(event), this.canvas.contains(event.target)));
    }
    this.root.addEventListener("change", () => this.selectItem(this.selectedId));
    this.root.addEventListener("click", (event) => {
      const { zoom, unfold } = event.target.dataset;
      if (zoom) return this.setZoom({ in: this.zoom * 1.25, out: this.zoom / 1.25, fit: this.computeFittingZoom() }[zoom]);
      if (unfold) return this.outline.querySelectorAll("ul .fold").forEach((button) => setUnfolded(button, unfold === "true"));
      if (event.target.matches(".fold")) return setUnfolded(event.target, event.target.ariaExpanded === "false");
      const id = getTargetId(event);
      if (this.canvas.contains(event.target) ? !this.isDragging : id && getSelection().isCollapsed) this.selectItem(id, true);
    });
    this.root.ownerDocument.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.selectItem(null);
      if (event.key === "Enter" && this.root.contains(event.target) && getTargetId(event)) this.selectItem(getTargetId(event), true);
    });
    if (this.outline) return;
    this.canvas.addEventListener("mousedown", () => (this.isDragging = false));
    this.canvas.addEventListener("mousemove", (event) => {
      if (event.buttons !== 1) return;
      this.isDragging ||= Math.hypot(event.movementX, event.movementY) > 2;
      this.canvas.scrollBy(-event.movementX, -event.movementY);
    });
    new ResizeObserver(() => this.drawArcs()).observe(this.partitions);
  }

  getPartitionSvgs() {
    return [...this.partitions.children].filter((child) => child !== this.overlay);
  }

  computeFittingZoom() {
    const sizes = this.getPartitionSvgs().map((svg) => svg.viewBox.baseVal);
    const [width, height] = [this.canvas.clientWidth - 40, this.canvas.clientHeight - 80];
    const area = sizes.reduce((sum, size) => sum + (size.width + 30) * (size.height + 30), 0);
    const partitionZooms = sizes.map((size) => Math.min(width / size.width, height / size.height));
    return Math.min(1.5, Math.sqrt((0.7 * width * height) / area), ...partitionZooms);
  }

  setZoom(zoom) {
    const { canvas } = this;
    const centerShare = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
    const topShare = canvas.scrollTop / canvas.scrollHeight;
    this.zoom = Math.min(4, Math.max(0.05, zoom));
    for (const svg of this.getPartitionSvgs()) {
      svg.style.width = `${svg.viewBox.baseVal.width * this.zoom}px`;
      svg.style.height = `${svg.viewBox.baseVal.height * this.zoom}px`;
    }
    canvas.scrollTo(centerShare * canvas.scrollWidth - canvas.clientWidth / 2, topShare * canvas.scrollHeight);
  }

  getNodeIds(id) {
    return this.nodes[id] ? [id] : [this.edges[id].source, this.edges[id].target];
  }

  // Adds the class to these nodes and edges and to their words, and removes it from all others.
  setClass(className, ids) {
    for (const element of this.root.querySelectorAll(`.${className}`)) element.classList.remove(className);
    for (const id of ids) {
      for (const element of [this.elements.get(id), ...(this.nodes[id]?.pieces ?? [])]) element?.classList.add(className);
    }
  }

  highlightItem(id, shouldScroll) {
    this.setClass("highlighted", id ? [id, ...this.getNodeIds(id)] : []);
    if (id && shouldScroll) scrollIntoPane(this.source, this.source.querySelector(".highlighted"));
  }

  // The ids of everything that the item is derived from, premises first, ending with its own.
  collectDerivation(id, steps = new Set(), visited = new Set()) {
    if (!visited.has(id) && this.getItem(id)) {
      visited.add(id);
      for (const premise of this.getItem(id).premises) this.collectDerivation(premise, steps, visited);
      steps.add(id);
    }
    return steps;
  }

  selectItem(id, shouldScroll) {
    this.selectedId = id;
    this.hiddenKinds = new Set([...this.root.querySelectorAll(".toolbar input:not(:checked)")].map((input) => input.value));
    const steps = id ? [...this.collectDerivation(id)] : [];
    const edgeIds = this.outline ? [] : (this.nodes[id]?.edgeIds.filter((edgeId) => this.isVisible(edgeId)) ?? []);
    this.usedIds = new Set([...steps, ...edgeIds].flatMap((each) => [each, ...this.getNodeIds(each)]));
    for (const each of this.laidOutIds) this.elements.get(each).classList.toggle("filtered", !this.isVisible(each));
    this.partitions.classList.toggle("focused", id !== null);
    const hint = createHtml("p", "hint", this.outline ? OUTLINE_HINT : HINT);
    this.details.replaceChildren(...(id ? this.buildDetails(id, steps, edgeIds) : [hint]));
    this.details.scrollTop = 0;
    this.drawArcs();
    if (!id || !shouldScroll) return;
    unfoldAncestors(this.elements.get(id));
    scrollIntoPane(this.canvas, this.elements.get(id));
  }

  // A node that only inference introduced is hidden when all of its edges are.
  isVisible(id) {
    const { kind, relation, edgeIds } = this.getItem(id);
    if (!edgeIds) return !this.hiddenKinds.has(kind) && !this.hiddenKinds.has(relation);
    return !["supplied", "note"].includes(kind) || edgeIds.length === 0 || edgeIds.some((edgeId) => this.isVisible(edgeId));
  }

  // Draws the edges that Graphviz did not lay out, if they are switched on or belong to the selection.
  drawArcs() {
    for (const arc of this.overlay.children) this.elements.delete(arc.dataset.id);
    const enabled = new Set([...this.root.querySelectorAll(".toolbar input:checked")].map((input) => input.value));
    const isRequested = (id, edge) => this.usedIds.has(id) || enabled.has(edge.relation) || enabled.has("others");
    const origin = this.partitions.getBoundingClientRect();
    const arcs = Object.entries(this.outline ? {} : this.edges)
      .filter(([id, edge]) => !this.laidOutIds.has(id) && isRequested(id, edge))
      .filter(([id]) => this.isVisible(id) && this.getNodeIds(id).every((nodeId) => this.laidOutIds.has(nodeId)))
      .sort(([first], [second]) => this.usedIds.has(second) - this.usedIds.has(first))
      .slice(0, MAX_ARCS)
      .map(([id]) => this.buildArc(id, origin));
    this.overlay.replaceChildren(...arcs);
    for (const arc of arcs) {
      this.elements.set(arc.dataset.id, arc);
      this.makeInteractive(arc.dataset.id, arc);
    }
    this.setClass("used", this.usedIds);
    this.setClass("selected", this.selectedId ? [this.selectedId] : []);
  }

  buildArc(id, origin) {
    const { kind, relation, directed } = this.edges[id];
    const [from, to] = this.getNodeIds(id).map((nodeId) => {
      const { x, y, width, height } = this.elements.get(nodeId).getBoundingClientRect();
      return { x: x - origin.x + width / 2, y: y - origin.y + height / 2, width, height };
    });
    const control = { x: (from.x + to.x) / 2 - (to.y - from.y) * 0.35, y: (from.y + to.y) / 2 + (to.x - from.x) * 0.15 };
    const [start, end] = [from, to].map((rectangle) => intersectBorder(rectangle, control));
    const [color, dashes] = this.edgeStyles[kind];
    const line = { fill: "none", stroke: color, "stroke-dasharray": dashes, "stroke-width": 1.3 };
    const angle = (Math.atan2(end.y - control.y, end.x - control.x) * 180) / Math.PI;
    const head = { fill: color, points: "0,0 -9,-3.5 -9,3.5", transform: `translate(${end.x} ${end.y}) rotate(${angle})` };
    const middle = { x: (start.x + 2 * control.x + end.x) / 4, y: (start.y + 2 * control.y + end.y) / 4 };
    return createSvg(
      "g",
      { class: `edge ${kind}`, "data-id": id },
      createSvg("path", { ...line, d: `M${start.x} ${start.y}Q${control.x} ${control.y} ${end.x} ${end.y}` }),
      ...(directed ? [createSvg("polygon", head)] : []),
      createSvg("text", { ...middle, fill: color, "text-anchor": "middle" }, relation === "impl" ? "" : relation),
    );
  }

  buildSentence(id) {
    if (this.nodes[id]) return [this.nodes[id].text];
    const { source, reads, target } = this.edges[id];
    return [this.nodes[source].text, " ", createHtml("em", "", reads), " ", this.nodes[target].text];
  }

  describeOrigin(id, stepNumbers) {
    const { rule, premises, kind, caption } = this.getItem(id);
    const name = this.nodes[id] ? caption : (this.legend[kind] ?? kind);
    const sources = premises.filter((premise) => stepNumbers.has(premise)).map((premise) => stepNumbers.get(premise));
    const reason = rule && (sources.length ? `by ${rule}, from ${sources.join(", ")}` : `by ${rule}`);
    return [name, reason].filter(Boolean).join(" ");
  }

  buildDetails(id, steps, edgeIds) {
    const buildList = (heading, tag, ids, stepNumbers) => {
      const rows = ids.map((each) => {
        const origin = this.describeOrigin(each, stepNumbers);
        const row = createHtml("li", "", ...this.buildSentence(each), createHtml("span", "note", origin && ` (${origin})`));
        row.dataset.id = each;
        return row;
      });
      return [createHtml("h2", "", heading), createHtml(tag, "", ...rows)];
    };
    const notes = [this.describeOrigin(id, new Map()), ...this.getItem(id).notes];
    return [
      createHtml("p", "", createHtml("strong", "", ...this.buildSentence(id))),
      ...notes.map((note) => createHtml("p", "note", note)),
      ...(steps.length > 1 ? buildList("Derivation", "ol", steps, new Map(steps.map((step, index) => [step, index + 1]))) : []),
      ...(edgeIds.length ? buildList("Edges", "ul", edgeIds, new Map()) : []),
    ];
  }
}

function setUnfolded(button, isUnfolded) {
  button.ariaExpanded = String(isUnfolded);
  button.closest(".row").nextElementSibling.hidden = !isUnfolded;
}

function unfoldAncestors(element) {
  for (let list = element?.closest("ul[hidden]"); list; list = list.closest("ul[hidden]")) {
    setUnfolded(list.previousElementSibling.querySelector(".fold"), true);
  }
}

// The point at which the line from the center of `rectangle` to `point` leaves the rectangle.
function intersectBorder(rectangle, point) {
  const [dx, dy] = [point.x - rectangle.x, point.y - rectangle.y];
  const share = Math.min(rectangle.width / 2 / Math.abs(dx || 1e-6), rectangle.height / 2 / Math.abs(dy || 1e-6));
  return { x: rectangle.x + dx * share, y: rectangle.y + dy * share };
}

// Scrolls one pane, and only if the element is outside it; scrollIntoView would also scroll a notebook.
function scrollIntoPane(pane, element) {
  if (!element) return;
  const [outer, inner] = [pane, element].map((each) => each.getBoundingClientRect());
  const getShift = (low, high) =>
    inner[low] < outer[low] || inner[high] > outer[high] ? (inner[low] + inner[high] - outer[low] - outer[high]) / 2 : 0;
  pane.scrollBy(getShift("left", "right"), getShift("top", "bottom"));
}

const views = new Map();

function showView(index) {
  document.querySelectorAll(".view").forEach((root, position) => (root.hidden = position !== index));
  if (!views.has(index)) views.set(index, new DiagramView(document.querySelectorAll(".view")[index]));
}

document.querySelector("nav select")?.addEventListener("change", (event) => showView(event.target.selectedIndex));
showView(0);
