"""The operator's commands. The imports are late, so that the other commands start quickly."""

from pathlib import Path
from typing import Annotated

import typer


def run() -> None:
    """Serve Slack, Discord or both, with the tokens in the environment or .env."""
    import asyncio

    from bot.service import logs, running
    from bot.settings import load_settings

    settings = load_settings()
    logs.configure(settings)
    asyncio.run(running.serve(settings))


def worker() -> None:
    """Make and deliver scheduled digests, beside `matome run` on one PostgreSQL database."""
    import asyncio

    from bot.service import logs, running
    from bot.settings import load_settings

    settings = load_settings()
    logs.configure(settings)
    asyncio.run(running.work(settings))


def import_database(file: Annotated[Path, typer.Argument(help="Matome's SQLite file.")]) -> None:
    """Copy everything from a SQLite file into the empty database at MATOME_DATABASE_URL."""
    import asyncio

    from bot.settings import load_settings
    from bot.store.copying import copy_database

    counts = asyncio.run(copy_database(file, load_settings().database_url))
    typer.echo(
        "Copied " + ", ".join(f"{name}: {counts[name]:,}" for name in ("messages", "schedules", "rules"))
    )


def doctor() -> None:
    """Check the tokens, scopes, intents and database, and say what to fix."""
    import asyncio

    from bot.service import logs
    from bot.service.doctor import examine
    from bot.settings import load_settings

    async def report() -> int:
        problems = 0
        async for part, findings in examine(settings):
            typer.secho(part, bold=True)
            for finding in findings:
                mark = typer.style("✗", fg="red") if finding.fix else typer.style("✓", fg="green")
                typer.echo(f"  {mark} {finding.text}" + (f"\n    Fix: {finding.fix}" if finding.fix else ""))
                problems += bool(finding.fix)
        return problems

    settings = load_settings()
    logs.configure(settings)
    if asyncio.run(report()):
        raise typer.Exit(1)
