-- The subcommands of :Fixwright.
local completion = require('fixwright.completion')
local findings = require('fixwright.findings')
local server = require('fixwright.server')

---@class fixwright.Subcommand
---@field run fun(client: vim.lsp.Client, arguments: string[])
---@field complete? fixwright.Completer

local M = {}

---@param message string
local function refuse(message)
  vim.notify('fixwright: ' .. message, vim.log.levels.WARN)
end

---Asks only if there is a choice.
---@param items table[]
---@param prompt string
---@param field string What is shown of an item.
---@param use fun(item: table)
local function choose(items, prompt, field, use)
  if #items == 1 then
    return use(items[1])
  end
  local function format_item(item)
    return item[field]
  end
  vim.ui.select(items, { prompt = prompt, format_item = format_item }, function(item)
    if item then
      use(item)
    end
  end)
end

---@param client vim.lsp.Client
---@param id? string Without one, the finding at the cursor.
---@param use fun(finding: fixwright.Finding)
local function with_finding(client, id, use)
  local all = findings.list(client)
  local matches = not id and findings.at_cursor(all)
    or vim.tbl_filter(function(finding)
      return finding.id == id
    end, all)
  if #matches == 0 then
    return refuse(id and ('no finding has the id %s.'):format(id) or 'there is no finding on this line.')
  end
  choose(matches, 'Which finding?', 'title', use)
end

local why_no_fix = {
  open = 'has no fix. Edit the code, then use :Fixwright commit',
  stale = 'is stale. Use :Fixwright scan, or :Fixwright base for an older report',
  fixed = 'is fixed already',
  dismissed = 'is dismissed. Use :Fixwright restore',
}

---@param command 'apply'|'preview'
---@return fixwright.Subcommand
local function on_option(command)
  local function run(client, arguments)
    local id, letter = arguments[1], arguments[2]
    if letter then
      return server.execute(client, command, { id = id, option = letter })
    end
    with_finding(client, id, function(finding)
      local options = findings.usable_options(finding)
      if #options == 0 then
        return refuse(('%s %s.'):format(finding.id, why_no_fix[finding.status]))
      end
      choose(options, finding.title, 'heading', function(option)
        server.execute(client, command, { id = finding.id, option = option.letter })
      end)
    end)
  end
  return { run = run, complete = completion.fix }
end

---@param send fun(client: vim.lsp.Client, command: string)
---@param command string
---@return fixwright.Subcommand
local function plain(send, command)
  return {
    run = function(client)
      send(client, command)
    end,
  }
end

---A subcommand whose first argument is an id, or is left out for the finding at the cursor.
---@param command string
---@param argument_of fun(rest?: string): table Gets the words after the id.
---@return fixwright.Subcommand
local function on_finding(command, argument_of)
  local function run(client, arguments)
    with_finding(client, arguments[1], function(finding)
      local argument = argument_of(arguments[2] and table.concat(arguments, ' ', 2))
      server.execute(client, command, vim.tbl_extend('error', argument, { id = finding.id }))
    end)
  end
  return { run = run, complete = completion.pending }
end

---For the commands that read reports, of which the server says nothing when they succeed.
---@param client vim.lsp.Client
---@param command 'scan'|'reload'
---@param argument? table
local function load_reports(client, command, argument)
  server.execute(client, command, argument, function()
    local counts = require('fixwright.handlers').counts[client.id]
    local open = counts and counts.open + counts.stale or 0
    vim.cmd.redraw()
    vim.notify(open == 0 and 'No finding is open.' or ('Open findings: %d. (:Fixwright plan)'):format(open))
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

---@type table<string, fixwright.Subcommand>
local subcommands = {
  plan = { run = require('fixwright.plan').show },
  log = { run = require('fixwright.log').show },
  apply = on_option('apply'),
  preview = on_option('preview'),
  policy = plain(server.execute, 'applyPolicy'),
  scan = plain(load_reports, 'scan'),
  reload = plain(load_reports, 'reload'),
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
    complete = completion.fixed,
    run = function(client, arguments)
      server.execute(client, 'undo', arguments[1] and { id = arguments[1] })
    end,
  },
  commit = on_finding('apply', function()
    return { option = 'manual' }
  end),
  base = on_finding('setBase', function(revision)
    return { base = revision }
  end),
  dismiss = on_finding('dismiss', function(reason)
    return { reason = reason }
  end),
  restore = with_argument('restore ID', completion.dismissed, function(client, id)
    server.execute(client, 'dismiss', { id = id, undo = true })
  end),
  rule = with_argument('rule RULE', completion.rules, function(client, rule)
    server.execute(client, 'applyRule', { rule = rule })
  end),
  open = with_argument('open FILE', completion.files, function(client, file)
    load_reports(client, 'reload', { open = vim.uri_from_fname(vim.fs.abspath(file)) })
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

local names = vim.tbl_keys(subcommands)
table.sort(names)

---@param words string[]
function M.run(words)
  local subcommand = subcommands[words[1] or 'plan']
  if not subcommand then
    return refuse(('there is no subcommand %s. Try %s.'):format(words[1], table.concat(names, ', ')))
  end
  local client = server.current()
  if not client then
    return refuse('the server is not running. See :checkhealth fixwright')
  end
  subcommand.run(client, vim.list_slice(words, 2))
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
