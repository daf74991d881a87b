// The search box of the document pane. A match may cross the elements that link words to the drawing.
class DocumentSearch {
  static MAX_MATCHES = 5000;

  constructor(form) {
    this.input = form.querySelector("input");
    this.output = form.querySelector("output");
    this.root = form.nextElementSibling;
    this.ranges = [];
    this.index = 0;
    form.addEventListener("submit", (event) => event.preventDefault());
    this.input.addEventListener("input", () => this.findMatches());
    this.input.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.key === "Enter") this.showMatch(this.index + (event.shiftKey ? -1 : 1));
    });
  }

  indexText() {
    const walker = document.createTreeWalker(this.root, NodeFilter.SHOW_TEXT);
    const nodes = [];
    let text = "";
    let block = null;
    while (walker.nextNode()) {
      const parent = walker.currentNode.parentElement.closest("p, li, td, th, pre, h2, h3, h4, h5, h6");
      if (parent !== block) text += "\n";
      block = parent;
      nodes.push({ node: walker.currentNode, start: text.length });
      text += walker.currentNode.data;
    }
    return { nodes, text };
  }

  findMatches() {
    const { nodes, text } = (this.textIndex ??= this.indexText());
    const words = this.input.value.split(/\s+/).filter(Boolean).map(RegExp.escape);
    const matches = words.length ? text.matchAll(new RegExp(words.join("\\s+"), "gi")) : [].values();
    let nodeIndex = 0;
    const getBoundary = (offset, isEnd) => {
      while (nodes[nodeIndex + 1]?.start + Number(isEnd) <= offset) nodeIndex++;
      return [nodes[nodeIndex].node, offset - nodes[nodeIndex].start];
    };
    this.ranges = Array.from(matches.take(DocumentSearch.MAX_MATCHES), (match) => {
      const range = new Range();
      range.setStart(...getBoundary(match.index, false));
      range.setEnd(...getBoundary(match.index + match[0].length, true));
      return range;
    });
    CSS.highlights.set("search-match", new Highlight(...this.ranges));
    this.showMatch(0);
  }

  showMatch(index) {
    const count = this.ranges.length;
    this.index = count && (index + count) % count;
    const current = this.ranges.slice(this.index, this.index + 1);
    CSS.highlights.set("search-current", Object.assign(new Highlight(...current), { priority: 1 }));
    this.output.value = count ? `${this.index + 1} of ${count}` : this.input.value.trim() && "No match";
    current[0]?.startContainer.parentElement.scrollIntoView({ block: "center" });
  }
}

for (const form of document.querySelectorAll("form.search")) new DocumentSearch(form);
