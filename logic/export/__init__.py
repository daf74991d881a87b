"""Results in every format but JSON.

diagram                the nodes and edges from which every drawing is made
*_view                 a graph, a proof or an argument as a diagram
*_text, graph_findings  a graph or an argument as text
partition, graphviz    a diagram split into legible parts; the layout engine
dot, mermaid, report   a diagram as DOT and SVG, Mermaid, and HTML
network, arguments     NetworkX and GraphML; Argdown and xAIF
rendering              picks the writer for a result and a format
schema                 generates schema.json from the result types
"""
