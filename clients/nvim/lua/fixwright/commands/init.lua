-- The subcommands of :Fixwright.
local choice = require('fixwright.commands.choice')
local completion = require('fixwright.commands.completion')
local findings = require('fixwright.lsp.findings')
local server = require('fixwright.lsp.server')

---@class fixwright.Subcommand
---@field run fun(client: vim.lsp.Client, arguments: string[])
---@field run_many? fun(client: vim.lsp.Client, ids: string[]) Runs in place of `run` when the command has a range.
---@field complete? fixwright.Completer

local M = {}

local refuse = choice.refuse

---@param command 'apply'|'preview'
---@param command_for_many 'applyMany'|'preview'
---@param extra? table Further fields for the command's argument.
---@return fixwright.Subcommand
local function fix_subcommand(command, command_for_many, extra)
  local function send(client, name, argument)
    server.execute(client, name, vim.tbl_extend('error', argument, extra or {}))
  end
  return {
    complete = completion.fix,
    run = function(client, arguments)
      choice.finding(client, arguments[1], function(id)
        local function use(letter)
          send(client, command, { id = id, option = letter })
        end
        if arguments[2] then
          return use(arguments[2])
        end
        choice.option(client, id, use)
      end)
    end,
    run_many = function(client, ids)
      send(client, command_for_many, { ids = ids })
    end,
  }
end

---@param send fun(client: vim.lsp.Client, command: string)
---@param command string
---@return fixwright.Subcommand
local function simple_subcommand(send, command)
  return {
    run = function(client)
      send(client, command)
    end,
  }
end

---Makes a subcommand whose first argument is an id. Without an id, it acts on the finding at the cursor.
---@param command string
---@param argument_of fun(rest?: string): table Builds the command's argument from the words after the id.
---@return fixwright.Subcommand
local function finding_subcommand(command, argument_of)
  local function run(client, arguments)
    choice.finding(client, arguments[1], function(id)
      local argument = argument_of(arguments[2] and table.concat(arguments, ' ', 2))
      server.execute(client, command, vim.tbl_extend('error', argument, { id = id }))
    end)
  end
  return { run = run, complete = completion.pending }
end

---Runs a command that loads reports, and then shows the number of open findings, which the server does not report.
---@param client vim.lsp.Client
---@param command 'init'|'scan'|'reload'
---@param argument? table
local function load_reports(client, command, argument)
  server.execute(client, command, argument, function()
    local counts = require('fixwright.lsp.handlers').counts[client.id]
    local open = counts and counts.open + counts.stale or 0
    require('fixwright.ui.idle').notify(
      open == 0 and 'No finding is open.' or ('Open findings: %d. (:Fixwright plan)'):format(open)
    )
  end)
end

---@param usage string
---@param complete fixwright.Completer
---@param run fun(client: vim.lsp.Client, argument: string)
---@return fixwright.Subcommand
local function with_argument(usage, complete, run)
  return {
    complete = complete,
    run = function(client, arguments)
      if #arguments == 0 then
        return refuse('usage: :Fixwright ' .. usage)
      end
      run(client, table.concat(arguments, ' '))
    end,
  }
end

---@param shared boolean
---@return fixwright.Subcommand
local function dismiss_subcommand(shared)
  return {
    complete = completion.pending,
    run = function(client, arguments)
      if arguments[1] then
        local reason = table.concat(arguments, ' ', 2)
        return server.execute(client, 'dismiss', { id = arguments[1], reason = reason, shared = shared })
      end
      choice.finding(client, nil, function(id)
        server.dismiss_with_reason(client, { id = id, shared = shared })
      end)
    end,
  }
end

---@param by 'phase'|'rule'
---@return fixwright.Subcommand
local function list_subcommand(by)
  local function run(client, arguments)
    local words = vim.tbl_map(function(word)
      return word == '%' and vim.fs.relpath(client.root_dir, vim.api.nvim_buf_get_name(0)) or word
    end, arguments)
    require('fixwright.commands.plan').show(client, words, by)
  end
  return { run = run, complete = completion.filters }
end

---@type table<string, fixwright.Subcommand>
local subcommands = {
  plan = list_subcommand('phase'),
  rules = list_subcommand('rule'),
  apply = fix_subcommand('apply', 'applyMany'),
  edit = fix_subcommand('apply', 'applyMany', { commit = false }),
  preview = fix_subcommand('preview', 'preview'),
  policy = simple_subcommand(server.execute, 'applyPolicy'),
  init = simple_subcommand(load_reports, 'init'),
  scan = simple_subcommand(load_reports, 'scan'),
  reload = simple_subcommand(load_reports, 'reload'),
  all = {
    run = function(client)
      local ids = findings.ids(vim.tbl_filter(findings.is_pending, findings.list(client)))
      if #ids == 0 then
        return refuse('no finding is open.')
      end
      server.execute(client, 'applyMany', { ids = ids })
    end,
  },
  phase = {
    complete = completion.phases,
    run = function(client, arguments)
      local phase = tonumber(arguments[1] or findings.open_phases(findings.list(client))[1] or '')
      if not phase then
        return refuse(arguments[1] and 'usage: :Fixwright phase [NUMBER]' or 'no phase has a fix left to apply.')
      end
      server.execute(client, 'applyPhase', { phase = phase })
    end,
  },
  undo = {
    complete = completion.undoable,
    run = function(client, arguments)
      server.execute(client, 'undo', arguments[1] and { id = arguments[1] } or { confirm = true })
    end,
  },
  fixes = {
    run = function(client)
      require('fixwright.commands.history').browse(client)
    end,
  },
  new = {
    complete = completion.new_since,
    run = function(client, arguments)
      require('fixwright.commands.new_since').run(client, arguments[1])
    end,
  },
  show = {
    complete = completion.any,
    run = function(client, arguments)
      choice.finding(client, arguments[1], function(id)
        require('fixwright.commands.details').show(client, id)
      end)
    end,
  },
  commit = finding_subcommand('apply', function()
    return { option = 'manual' }
  end),
  ['commit-near'] = finding_subcommand('apply', function()
    return { option = 'manual', hunks = 'near' }
  end),
  base = finding_subcommand('setBase', function(revision)
    return { base = revision }
  end),
  dismiss = dismiss_subcommand(false),
  ['dismiss-shared'] = dismiss_subcommand(true),
  share = {
    complete = completion.dismissed,
    run = function(client, arguments)
      choice.finding(client, arguments[1], function(id)
        local finding = choice.find_or_warn(client, id)
        if finding and finding.status ~= 'dismissed' then
          refuse(('%s is not dismissed. Use :Fixwright dismiss-shared'):format(finding.label))
        elseif finding then
          server.execute(client, 'dismiss', { id = id, reason = finding.reason, shared = true })
        end
      end)
    end,
  },
  restore = {
    complete = completion.dismissed,
    run = function(client, arguments)
      if not arguments[1] and vim.fn.win_gettype() ~= 'quickfix' then
        return refuse('usage: :Fixwright restore ID, or pick one in :Fixwright plan dismissed')
      end
      choice.finding(client, arguments[1], function(id)
        server.execute(client, 'dismiss', { id = id, undo = true })
      end)
    end,
  },
  rule = with_argument('rule RULE', completion.rules, function(client, rule)
    server.execute(client, 'applyRule', { rule = rule })
  end),
  open = with_argument('open FILE', completion.files, function(client, file)
    load_reports(client, 'reload', { open = vim.uri_from_fname(vim.fs.abspath(file)) })
  end),
  pr = with_argument('pr NUMBER|off', completion.pull_request, function(client, word)
    local number = tonumber(word:match('^#?(%d+)$') or '')
    if number then
      server.execute(client, 'loadPullRequest', { number = number })
    elseif word == 'off' then
      server.execute(client, 'unloadPullRequest')
    else
      refuse('usage: :Fixwright pr NUMBER|off')
    end
  end),
  cancel = {
    run = function(client)
      if not next(client.progress.pending) then
        return refuse('nothing is running.')
      end
      for token in pairs(client.progress.pending) do
        client:notify('window/workDoneProgress/cancel', { token = token })
      end
    end,
  },
}

---@type table<string, fun()>
local without_server = {
  build = require('fixwright.build').start,
  log = require('fixwright.ui.log').show,
  restart = server.restart,
}

local names = vim.list_extend(vim.tbl_keys(subcommands), vim.tbl_keys(without_server))
table.sort(names)

---@param words string[]
---@param lines? fixwright.Lines
function M.run(words, lines)
  local name, arguments = words[1] or 'plan', vim.list_slice(words, 2)
  local subcommand = subcommands[name]
  if not vim.list_contains(names, name) then
    return refuse(('there is no subcommand %s. Try %s.'):format(name, table.concat(names, ', ')))
  elseif lines and not (subcommand and subcommand.run_many and #arguments == 0) then
    return refuse('only apply, edit and preview take a range, and then no id.')
  elseif not subcommand then
    return without_server[name]()
  end
  local client = server.current()
  if not client then
    return refuse('the server is not running. See :checkhealth fixwright')
  elseif not lines then
    return subcommand.run(client, arguments)
  end
  local ids = findings.ids(choice.on_lines(client, lines))
  if #ids == 0 then
    return refuse('there is no finding on these lines.')
  end
  subcommand.run_many(client, ids)
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local words = vim.split(line:sub(1, #line - #lead):match('Fix%a*%s(.*)') or '', '%s+', { trimempty = true })
  local candidates = names
  if #words > 0 then
    local complete = vim.tbl_get(subcommands, words[1], 'complete')
    local client = complete and server.current()
    candidates = client and complete(client, vim.list_slice(words, 2), lead) or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
end

return M
