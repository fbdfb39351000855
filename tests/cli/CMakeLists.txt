hunch_add_folders(*)
