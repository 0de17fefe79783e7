from judge.cli.main import command_line

command_line()
