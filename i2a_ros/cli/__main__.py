from i2a_ros.cli.main import main

if __name__ == "__main__":
    main()
