#include "cli/report/view.h"

bool view_read_option(struct view *view, int option)
{
    long limit;
    switch (option) {
    case 'n':
        if (!cli_parse_integer("--limit", optarg, 0, RESULT_MAX_VALUES, &limit))
            return false;
        view->limit = limit ? (size_t)limit : SIZE_MAX;
        return true;
    case VIEW_SORT:
        view->sort = optarg;
        return true;
    case VIEW_FLAT:
        return view->is_flat = true;
    case VIEW_FULL:
        return view->is_full = true;
    default:
        return false;
    }
}
