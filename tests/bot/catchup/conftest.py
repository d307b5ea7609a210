from tests.bot.schedules.conftest import admin, aiko, ben, chat, release  # noqa: F401
