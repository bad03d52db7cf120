from meldhall_services.cli.main import app

app(prog_name="meldhall")
