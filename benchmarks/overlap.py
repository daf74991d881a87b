"""Count the options for which the engine has a hint.

python benchmarks/overlap.py PREPARED
"""

import argparse

from logicqa.bridge import read_questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prepared", help="a file from logicqa prepare")
    data = read_questions(parser.parse_args().prepared)
    for name, is_answer in (("all", (False, True)), ("right", (True,)), ("wrong", (False,))):
        graphs = [
            graph
            for question, graphs in zip(data.questions, data.graphs, strict=True)
            for index, graph in enumerate(graphs)
            if (index == question.label) in is_answer
        ]
        shared = sum(any(node.in_option and (node.echoed or node.opposed) for node in each.nodes) for each in graphs)
        verdicts = [graph.verdict for graph in graphs]
        print(
            f"{len(graphs):,} options ({name}): {shared / len(graphs):.1%} repeat or deny a clause of the passage, "
            f"{verdicts.count('entailed')} are entailed, {verdicts.count('contradicted')} contradicted"
        )


if __name__ == "__main__":
    main()
