/* Molecular and mesh formats that are not read. Several would pass for a table, and give wrong points. */
#include <regex.h>
#include <string.h>

#include "harness/apps/sdh/points.h"
#include "harness/base/files.h"
#include "harness/base/text.h"

enum { HEAD_BYTES = 1 << 14 };

#define WITH_ASE(format) "ase convert -i " format " -o extxyz", "points.xyz"
#define NUMBER " +-?[0-9.]+(e[-+]?[0-9]+)?"

/* A format is known by its ending, or by lines near its start. The file's name goes between a command's
 * parts. */
static const struct format {
    const char *name, *endings, *pattern, *command, *command_end;
} FORMATS[] = {
    {"a PDB file", "pdb ent", "^(CRYST1 |(ATOM  |HETATM)[ 0-9]{5} .{18}[ 0-9-]{4}\\.[0-9]{3}[ 0-9-]{4}\\.)",
     WITH_ASE("proteindatabank")},
    {"a GROMACS .gro file", "gro",
     "^ *[0-9]+\r?\n *[0-9]+[A-Za-z][^ ]* +[^ ]+ +[0-9]+( *-?[0-9]+\\.[0-9]{3,}){3}", WITH_ASE("gromacs")},
    {"a LAMMPS dump", "lammpstrj", "^ITEM: (TIMESTEP|NUMBER OF ATOMS)", WITH_ASE("lammps-dump-text")},
    {"a LAMMPS data file", "", " xlo +xhi", WITH_ASE("lammps-data")},
    {"a CIF file", "cif mmcif", "^ *_(cell[._]length_a|atom_site[._])", WITH_ASE("cif")},
    {"a VASP XDATCAR", "", "^Direct configuration=", WITH_ASE("vasp-xdatcar")},
    {"a VASP POSCAR", "poscar vasp",
     "^ *[0-9][ 0-9]*\r?\n([Ss]elective.*\n)? *([Dd]irect|[Cc]artesian) *\r?$", WITH_ASE("vasp")},
    {"an MDL molfile", "mol sdf", "[0-9] V[23]000", WITH_ASE("sdf")},
    {"a Gaussian cube", "cube cub", NULL, WITH_ASE("cube")},
    {"an XSF file", "xsf", "^ *PRIM(VEC|COORD)", WITH_ASE("xsf")},
    {"an ASE trajectory", "traj", "^- of UlmASE", WITH_ASE("traj")},
    {"a Tripos mol2 file", "mol2", "^@<TRIPOS>", "obabel -imol2", "-O points.xyz"},
    {"a binary trajectory", "dcd xtc trr", NULL, "mdconvert",
     "-t TOPOLOGY.pdb -o points.pdb && ase convert points.pdb points.xyz"},
    {"a Wavefront OBJ mesh", "", "^v" NUMBER "(.*\n)+(vn|vt|f)" NUMBER,
     "awk '$1 == \"v\" { print $2, $3, $4 }'", ">points.txt"},
    {"an STL mesh", "", "^ *facet normal ", "awk '$1 == \"vertex\" && !seen[$0]++'", ">points.txt"},
    {"a PLY or OFF mesh", "ply", "^(ply\r?\nformat |OFF\r?$)",
     "python3 -c 'import sys, meshio, numpy; numpy.save(\"points.npy\", meshio.read(sys.argv[1]).points)'",
     ""},
};

static bool has_pattern(const char *head, const char *pattern)
{
    regex_t regex;
    if (!pattern || regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        return false;
    bool is_found = regexec(&regex, head, 0, NULL, 0) == 0;
    regfree(&regex);
    return is_found;
}

bool points_check_format(const char *path, const char *data, struct error *error)
{
    static const char plain[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_./+-";
    char head[HEAD_BYTES];
    text_copy(head, sizeof head, data);
    for (const struct format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (text_is_among(file_ending(path), format->endings) || has_pattern(head, format->pattern))
            return FAIL(error, ERROR_INPUT, "it is %s; convert it with: %s %s %s", format->name,
                        format->command, path[0] == '-' || path[strspn(path, plain)] ? "FILE" : path,
                        format->command_end);
    return true;
}
