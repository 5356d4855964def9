# Bash completion for papillon.

# _papillon_offer WORDS: those that begin with the text being completed, which is $current.
_papillon_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$current")
}

# Completes the last name of a list. Event names come from a user's file too, so they are never
# expanded as compgen would.
_papillon_offer_events() {
    local name last=${current##*,}
    local before=${current%"$last"}
    while IFS=, read -r name _; do
        [[ $name == "$last"* && $name =~ ^[[:alnum:]_:=./-]+$ ]] && COMPREPLY+=("$before$name")
    done < <("${words[0]/#\~\//$HOME/}" "${machine[@]}" list --format csv -- "$last" 2>/dev/null | tail -n +2)
}

# Bash splits words at ':' and '='. This joins them again, in $words.
_papillon_join_words() {
    local word rest=${COMP_LINE:0:COMP_POINT}
    for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if [[ ${#words[@]} == 0 || $rest == [[:space:]]* ]]; then
            words+=("$word")
        else
            words[-1]+=$word
        fi
        rest=${rest#*"$word"}
    done
}

_papillon_offer_value() {
    local -A formats=([report]='html svg trace source folded callgrind' [diff]=markdown [sensors]=prometheus)
    local -A rows=([report]='symbol line file tree' [roofline]=region)
    case $1 in
    --sim) _papillon_offer 'linux power9 bgq skylake-sp sapphire-rapids alder-lake zen4 grace' ;;
    --source) _papillon_offer 'timed scripted traced' ;;
    --models) _papillon_offer 'all caches branches none' ;;
    --format) _papillon_offer "table csv json ${formats[${command:-stat}]-}" ;;
    --sort) _papillon_offer 'time self inclusive' ;;
    --by) _papillon_offer "function ${rows[${command:-report}]-}" ;;
    -e | --events) _papillon_offer_events ;;
    -c | --components)
        mapfile -t COMPREPLY < <(compgen -P "${current%"${current##*,}"}" -W 'rapl powercap coretemp
            net infiniband lustre stealtime nvml rocm_smi cray_pm sensors_ppc' -- "${current##*,}")
        ;;
    -p | --pid) _papillon_offer "$(cd /proc && echo [0-9]*)" ;;
    -g | --groups)
        mapfile -t COMPREPLY < <(compgen -P "${current%"${current##*,}"}" \
            -W 'cpi flops memory cache branch tlb topdown energy' -- "${current##*,}")
        ;;
    esac
}

_papillon_offer_operand() {
    case $command in
    '' | help) _papillon_offer 'stat profile roofline list explain run report diff sensors capture' ;;
    explain) _papillon_offer_events ;;
    stat | profile | roofline | run) mapfile -t COMPREPLY < <(compgen -c -- "$current") ;;
    esac
}

# An empty reply leaves it to bash, which completes file names.
_papillon() {
    local -A options=(
        [papillon]='--sim --source --models --version'
        [stat]='--events --groups --interval --pid --per-thread --all-cpus --cpu --repeat --passes --output --format'
        [profile]='--events --groups --frequency --output --limit --quiet'
        [roofline]='--by --traced --ceilings --measure --output --limit --quiet'
        [list]='--all --format --sde'
        [run]='--events --groups --directory --aggregate --multiplex --all-threads --save-interval --quiet --limit --sort --flat --full'
        [report]='--by --format --output --limit --sort --flat --full'
        [diff]='--fail-above --events --format --limit'
        [sensors]='--components --all --watch --count --format --output'
        [capture]='--all'
    )
    local with_value='^(-[cCdeFgIoprnw]|--(by|ceilings|components|cpu|interval|pid|frequency|sim|source|models|events|groups|repeat|output|format|sde|directory|save-interval|fail-above|watch|count|limit|sort))$'
    local words=() machine=() command='' pending='' word current
    _papillon_join_words
    current=${words[-1]}
    COMPREPLY=()

    for word in "${words[@]:1:${#words[@]}-2}"; do
        if [[ $pending ]]; then
            [[ $command ]] || machine+=("$pending" "$word")
            pending=''
        elif [[ $word =~ $with_value ]]; then
            pending=$word
        elif [[ $word == -* ]]; then
            [[ $command ]] || machine+=("$word")
        elif [[ ! $command ]]; then
            command=$word
        elif [[ $command =~ ^(stat|profile|roofline|run)$ ]]; then
            return # the arguments of the user's command
        fi
    done
    if [[ ! $pending && $current == --*=* ]]; then
        pending=${current%%=*}
        current=${current#*=}
    fi

    if [[ $pending ]]; then
        _papillon_offer_value "$pending"
    elif [[ $current == -* ]]; then
        _papillon_offer "${options[${command:-papillon}]-} --help"
    else
        _papillon_offer_operand
    fi
    # Bash replaces only what follows the last ':' or '='.
    local kept=${current%"${current##*[:=]}"}
    COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}

complete -o default -F _papillon papillon
