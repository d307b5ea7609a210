"""`matome run` and `matome doctor`. The imports are late, so that the other commands start quickly."""

import typer


def run() -> None:
    """Serve Slack, Discord or both, with the tokens in the environment or .env."""
    import asyncio

    from bot.service import logs, running
    from bot.settings import load_settings

    settings = load_settings()
    logs.configure(settings)
    asyncio.run(running.serve(settings))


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
