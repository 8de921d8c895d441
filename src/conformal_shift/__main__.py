from conformal_shift._cli.main import main

if __name__ == "__main__":
    main(prog_name="conformal-shift")
