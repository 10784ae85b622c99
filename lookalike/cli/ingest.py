"""`lookalike ingest`."""

from typing import Annotated, Any

import typer

import lookalike
from lookalike.cli.options import ApiKey, AsJson, CollectionName, DataDir, Url
from lookalike.cli.output import print_json
from lookalike.cli.progress import progress_bar
from lookalike.cli.summary import print_summary
from lookalike.model.errors import UnavailableError


def _option(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, show_default=False, **settings)


_IDS, _TABLES, _TIMES, _CHANGES, _SQL = "Ids", "Tables", "Times", "Changes to the data", "A query on PostgreSQL"
Text = str | None
Texts = list[str] | None
Count = int | None


def ingest(
    collection: CollectionName,
    paths: Annotated[
        Texts, typer.Argument(metavar="PATH...", help="Files, folders or patterns. - is standard input.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what was understood, and store nothing.")] = False,
    append: Annotated[
        bool, typer.Option("--append", help="Extend stored series, passing over what they have.")
    ] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Replace even series that hold other data.")] = False,
    channel: Annotated[Texts, typer.Option(help="Read only this column or channel. Repeat it for several.")] = None,
    beats: Annotated[Count, typer.Option(help="Store this many samples around each heartbeat of WFDB records.")] = None,
    annotator: Annotated[Text, typer.Option(help="The extension of WFDB annotation files, if not atr.")] = None,
    keep_header: Annotated[
        bool, typer.Option("--keep-header", help="Store a file's header fields, even a person's name and birth date.")
    ] = False,
    id: Annotated[Text, _option(_IDS, "The name to make ids from, in place of the file's.", "--id")] = None,
    path_ids: Annotated[bool, _option(_IDS, "Make ids from files' paths, where names repeat.", "--path-ids")] = False,
    id_column: Annotated[Texts, _option(_IDS, "The column that names each row's series, or none.")] = None,
    layout: Annotated[Text, _option(_TABLES, "rows (a series each), columns (a channel each) or long.")] = None,
    labels: Annotated[Texts, _option(_TABLES, "A column to turn into annotations, or into each row's label.")] = None,
    sheet: Annotated[Text, _option(_TABLES, "Read only this sheet of a workbook.")] = None,
    skip_lines: Annotated[Count, _option(_TABLES, "Pass over so many lines at the top.")] = None,
    header: Annotated[bool | None, _option(_TABLES, "Whether the first row names the columns.")] = None,
    delimiter: Annotated[Text, _option(_TABLES, "A character, tab or space.")] = None,
    decimal: Annotated[Text, _option(_TABLES, "point or comma.")] = None,
    encoding: Annotated[Text, _option(_TABLES, "Of text that is not UTF-8, UTF-16 or cp1252.")] = None,
    time_column: Annotated[Texts, _option(_TIMES, "The column of times, or none. Repeat it for date and time.")] = None,
    date_order: Annotated[Text, _option(_TIMES, "Of dates such as 01/02/03: dmy, mdy or ymd.")] = None,
    time_unit: Annotated[Text, _option(_TIMES, "Of plain numbers: ns, us, ms, s, min, h, d or excel.")] = None,
    timezone: Annotated[Text, _option(_TIMES, "Of dates without an offset, such as Europe/Berlin. Else UTC.")] = None,
    rate: Annotated[Text, _option(_TIMES, "For a file without times: samples a second, or a step like 5min.")] = None,
    start: Annotated[Text, _option(_TIMES, "With --rate: the first sample's time, in seconds or ISO.")] = None,
    missing: Annotated[Texts, _option(_CHANGES, "A number or word that stands for a gap, such as -200.")] = None,
    fill: Annotated[Text, _option(_CHANGES, "Fill gaps: linear, previous, or a number.")] = None,
    resample: Annotated[Text, _option(_CHANGES, "To so many samples a second, or to a step like 5min.")] = None,
    window: Annotated[Count, _option(_CHANGES, "Cut recordings into series of this length.")] = None,
    step: Annotated[Count, _option(_CHANGES, "From one window to the next. By default their length.")] = None,
    sql: Annotated[Text, _option(_SQL, "A query whose rows are read like a table's.")] = None,
    database: Annotated[
        Text,
        _option(_SQL, "Its postgresql:// address. Others can see a command line, so prefer the variable.", "--from"),
    ] = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
) -> None:
    """Store the series in files or in a query's rows, making the collection if need be.

    It reads WFDB, EDF, BDF, CSV and other text, Excel, Parquet, NumPy, JSON Lines, .ts, .tsf, .arff and zip files.
    """
    options = dict(locals())
    for name in ("collection", "paths", "as_json", "url", "api_key", "data_dir"):
        del options[name]
    from lookalike.clients import files

    with progress_bar() as progress:
        options |= {"strict": False, "progress": progress}
        try:
            summary = lookalike.connect(url, api_key, data_dir=data_dir).ingest(collection, paths or [], **options)
        except UnavailableError:
            if not dry_run or append or url:
                raise
            summary = files.ingest(None, collection, paths or [], **options)
            summary.notes.append("No server answered, so the files were not compared with a stored collection.")
    print_json(summary) if as_json else print_summary(summary)
    if summary.failed or not summary.files:
        raise typer.Exit(1)
