"""Write one archive for each function. The same files always give the same bytes."""

import os
import zipfile
from pathlib import Path

import click

from dayone.errors import Misconfigured
from dayone.onboarding import handbook
from dayone.onboarding.company import Company

ROOT = Path(__file__).parents[1]
NOT_DEPLOYED = {"__pycache__", "__main__.py", "cli", "local", "migrations"}


def _files(folder: Path, prefix: str) -> dict[str, Path]:
    found = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        f"{prefix}/{name.as_posix()}": path
        for name, path in found.items()
        if not NOT_DEPLOYED & set(name.parts)
    }


def _company_files(file: Path) -> dict[str, Path]:
    """The file and what it names, and nothing else from its folder: the secrets are there."""
    files = {"company/company.toml": file}
    company = Company.load(file)
    named = [("brand.logo", company.brand.logo.path)] if company.brand.logo else []
    for number, document in enumerate(company.documents):
        named += [(f"documents.{number}.file", pdf.path) for pdf in (document.file or {}).values()]
    if company.handbook:
        if not handbook.of(company).check():
            raise Misconfigured("handbook: has no pages. Add one, or remove the key")
        named += [("handbook", page) for page in handbook.files(company.handbook)]
    for key, path in named:
        name = Path(os.path.relpath(path, file.parent))
        if ".." in name.parts:
            raise Misconfigured(f"{key}: must be inside the company file's own folder, to be deployed")
        files[f"company/{name.as_posix()}"] = path
    if templates := company.templates:
        folder, home = templates.resolve(), file.parent.resolve()
        if home not in folder.parents:
            raise Misconfigured("templates: must be a folder inside the company file's own, to be deployed")
        files |= _files(folder, f"company/{folder.relative_to(home).as_posix()}")
    return files


@click.command()
@click.option("--company", type=Path, default="deployment/company.toml", show_default=True)
@click.option("--out", type=Path, default="build/functions", show_default=True)
def main(company: Path, out: Path) -> None:
    try:
        shared = _company_files(company) | _files(ROOT / "shared" / "dayone", "dayone")
    except Misconfigured as error:
        raise click.ClickException(str(error)) from None
    shared["requirements.txt"] = ROOT / "functions" / "requirements.txt"
    out.mkdir(parents=True, exist_ok=True)
    for source in sorted(ROOT.glob("functions/*/main.py")):
        with zipfile.ZipFile(out / f"{source.parent.name}.zip", "w") as archive:
            for name, path in sorted((shared | {"main.py": source}).items()):
                entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
                entry.create_system, entry.external_attr = 3, 0o100644 << 16
                archive.writestr(entry, path.read_bytes())  # Uncompressed: zlib's output varies by version.
        click.echo(archive.filename)


if __name__ == "__main__":
    main()
