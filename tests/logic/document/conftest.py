import pytest


@pytest.fixture
def write_pdf(write):
    """Writes a PDF file from pages of (x, y, text) or (x, y, text, font size, is bold), and returns its path."""

    def draw_text(x, y, text, size=11, is_bold=False):
        escaped = text.replace("(", r"\(").replace(")", r"\)")
        return f"BT /{'B' if is_bold else 'R'} {size} Tf {x} {y} Td ({escaped}) Tj ET"

    def write_pages(*pages):
        fonts = "".join(
            f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
            for key, name in (("R", "Helvetica"), ("B", "Helvetica-Bold"))
        )
        kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
        objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
        for lines in pages:
            stream = "\n".join(draw_text(*line) for line in lines)
            page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>"
            objects.append(f"<<{page}/Contents {len(objects) + 2} 0 R>>")
            objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        content, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{len(content):010} 00000 n \n"
            content += f"{number} 0 obj\n{body}\nendobj\n"
        trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF\n"
        return write("document.pdf", content + table + trailer)

    return write_pages
