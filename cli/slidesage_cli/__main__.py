from slidesage_cli.main import main

main()
