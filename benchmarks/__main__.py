"""Prints one Markdown table. Where a row has two figures, the other side's comes first."""

import math
from html import escape

import click

from benchmarks import backlog, engines, growth, interfaces, peers, resumes, scale, tasks
from benchmarks.bench import Bench

MEASURES = {
    measure.__name__: measure
    for measure in (
        *(resumes.warm, resumes.history, resumes.traffic, resumes.cold, resumes.throughput, peers.core),
        *(engines.engines, backlog.opening, backlog.behind_mail, backlog.instances, backlog.waking),
        *(growth.memory, growth.importing, interfaces.interfaces, scale.scale, tasks.tasks),
    )
}


def chart(rows):
    """Bars of the ratios, on a logarithmic scale from 1x."""
    marks = []
    for number, row in enumerate(rows):
        y, width = 16 + 24 * number, max(2, 150 * math.log10(row.ratio))
        marks += [
            f'<text x="420" y="{y + 12}" text-anchor="end">{escape(row.measure)}</text>',
            f'<rect x="430" y="{y}" width="{width:.0f}" height="16" rx="3" fill="{"#b26a00" if row.met is False else "#0b5cad"}"/>',
            f'<text x="{436 + width:.0f}" y="{y + 12}">{row.ratio:.1f}x{", target missed" * (row.met is False)}</text>',
        ]
    size = f'width="820" height="{24 * len(rows) + 24}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} fill="#fff"/>', *marks, "</svg>\n"])


@click.command()
@click.argument("only", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--chart", "chart_file", type=click.File("w"), help="Write the ratios as an SVG chart.")
def main(only, chart_file):
    click.echo("| Measure | Figures | Ratio | Target | |\n|---|---|---|---|---|")
    rows = []
    with Bench() as bench:
        for name in only or MEASURES:
            for row in MEASURES[name](bench):
                verdict = {True: "met", False: "**missed**", None: ""}[row.met]
                click.echo(
                    f"| {row.measure} | {row.figures} | {f'{row.ratio:.1f}x' if row.ratio else ''} | {row.target} | {verdict} |"
                )
                rows.append(row)
    if chart_file:
        chart_file.write(chart([row for row in rows if row.ratio]))


if __name__ == "__main__":
    main()
