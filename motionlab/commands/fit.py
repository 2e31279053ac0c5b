"""`motionlab fit`"""

import typer

from motionlab.commands.fit_psychometric import psychometric
from motionlab.commands.fit_rules import rules

app = typer.Typer(
    help="Fit a model to any lab's file.", no_args_is_help=True, rich_markup_mode=None
)
app.command()(psychometric)
app.command()(rules)
